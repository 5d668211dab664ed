package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.Return;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.model.account.Permission;
import mqsh.testing.Chromium;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageIT extends BrokerFixture {
    private static final String MARKUP = "<img src=x onerror=\"document.title='taken'\"> & €";

    private static Chromium browser;

    @BeforeAll
    static void startBrowser() throws Exception {
        browser = new Chromium(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "chromium"));
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    private static void send(String destination, String body) throws Exception {
        browser.type("#send input", destination);
        browser.type("#send textarea", body);
        browser.click("#send button");
    }

    private void open() throws Exception {
        browser.open(broker.address(Protocol.HTTP));
        browser.awaitText("#status", "listening to /topic/#");
    }

    private static void listen(String destination) throws Exception {
        browser.type("#listen input", destination);
        browser.click("#listen button");
        browser.awaitText("#status", "listening to " + destination);
    }

    private List<String> queueNames(String vhost) {
        return broker.call(inside -> inside.virtualHost(vhost).queues().all().stream()
                .map(queue -> queue.name())
                .toList());
    }

    @Test
    void itDrawsSendsListsAndClears() throws Exception {
        start(EmbeddedBroker.builder());
        channel.exchangeDeclare("events", "topic");
        declare("orders", Map.of("x-dead-letter-exchange", "amq.fanout"));
        declare("<b>parked</b>", null);
        channel.queueBind("orders", "events", "order.#");
        channel.queueBind("<b>parked</b>", "amq.fanout", "");
        open();
        browser.awaitText("#graph svg", "<b>parked</b>");

        send("/exchange/events/order.new", "from the page €");
        browser.awaitText("#sent", "Sent.");
        assertThat(drain("orders")).containsExactly("from the page €");

        channel.basicPublish("amq.topic", "raw", null, new byte[] {(byte) 0xFF, 'b', 'i', 'n'});
        browser.awaitText("#messages", "bin");
        send("/topic/demo", MARKUP);
        browser.awaitText("#messages pre", MARKUP);
        assertThat(browser.evaluate("document.querySelectorAll('img, b').length")
                        .asInt(-1))
                .isZero();
        browser.screenshot(Path.of("target/page.png"));

        browser.click("#clear");
        assertThat(browser.text("#messages")).isEmpty();
        send("/nowhere", "x");
        browser.awaitText("#sent", "not a valid destination");
    }

    @Test
    void itAsksForALoginWhereThereIsNoGuest() throws Exception {
        start(EmbeddedBroker.builder().user("app", "p:ss w"));
        declare("orders", null);
        browser.open(broker.address(Protocol.HTTP));
        browser.awaitText("#status", "Access refused");
        assertThat(browser.evaluate("fetch('/page/graph.svg').then(answer => answer.status)")
                        .asInt())
                .isEqualTo(401);

        browser.type("#login [name=user]", "app");
        browser.type("#login [name=password]", "p:ss w");
        browser.click("#login button");
        browser.awaitText("#graph svg", "orders");
        listen("/queue/orders");
        channel.basicPublish("", "orders", null, Clients.utf8("seen by the page"));
        browser.awaitText("#messages", "seen by the page");
        assertThat(browser.evaluate(
                                "fetch('/page/look?destination=/queue/orders', {method: 'POST'}).then(answer => answer.status)")
                        .asInt())
                .isEqualTo(401);
    }

    @Test
    void anOpenPageChangesNothingForAnyoneElse() throws Exception {
        start(EmbeddedBroker.builder());
        open();
        List<Return> returned = new CopyOnWriteArrayList<>();
        channel.addReturnListener(returned::add);
        channel.confirmSelect();
        channel.basicPublish("amq.topic", "nobody", true, null, Clients.utf8("unroutable"));
        channel.waitForConfirmsOrDie();

        assertThat(returned).hasSize(1);
        browser.awaitText("#messages", "unroutable");
        assertThat(queueNames("/")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum", "auto-delete"})
    void listeningToAQueueLeavesItAsItWasAndTakingRemovesOneMessage(String kind) throws Exception {
        start(EmbeddedBroker.builder());
        channel.queueDeclare(
                "orders",
                true,
                false,
                kind.equals("auto-delete"),
                kind.equals("quorum") ? Map.of("x-queue-type", kind, "x-delivery-limit", 0) : null);
        List<String> bodies = new ArrayList<>();
        for (int i = 1; i <= 500; i++) {
            bodies.add("order " + i + ".");
            channel.basicPublish("", "orders", null, Clients.utf8(bodies.get(i - 1)));
        }
        open();
        listen("/queue/orders");
        browser.awaitText("#seen", "500 waiting, of which the first 200 are shown");
        assertThat(browser.text("#messages li pre")).isEqualTo("order 1.");

        browser.click("#messages li:nth-child(2) button");
        browser.awaitText("#messages li:nth-child(2)", "Taken");
        browser.awaitText("#messages", "order 201.");
        browser.screenshot(Path.of("target/page-queue.png"));
        browser.click("#stop");
        assertThat(browser.text("#status")).doesNotContain("listening");

        bodies.remove("order 2.");
        GetResponse first = channel.basicGet("orders", true);
        assertThat(first.getEnvelope().isRedeliver()).isFalse();
        browser.click("#messages li button");
        browser.awaitText("#messages li", "nothing was taken");
        assertThat(drain("orders")).isEqualTo(bodies.subList(1, bodies.size()));
    }

    @Test
    void listeningToAnExchangeLeavesItsAlternateExchangeItsMessages() throws Exception {
        start(EmbeddedBroker.builder());
        channel.exchangeDeclare("front", "fanout");
        channel.exchangeDeclare("events", "topic", false, true, Map.of("alternate-exchange", "amq.fanout"));
        channel.exchangeBind("events", "front", "");
        declare("orders", null);
        declare("strays", null);
        channel.queueBind("orders", "events", "*.order");
        channel.queueBind("strays", "amq.fanout", "");
        open();
        listen("/exchange/events/eu.#");

        channel.basicPublish("events", "us.order", null, Clients.utf8("elsewhere"));
        channel.basicPublish("events", "eu.typo", null, Clients.utf8("stray"));
        channel.basicPublish("front", "eu.order", null, Clients.utf8("routed"));
        browser.awaitText("#messages", "routed");
        assertThat(browser.text("#messages")).contains("stray").doesNotContain("elsewhere");
        assertThat(drain("strays")).containsExactly("stray");
        assertThat(drain("orders")).containsExactly("elsewhere", "routed");
    }

    @Test
    void aQueueThatIsNotThereIsAnErrorAndIsNeverCreated() throws Exception {
        start(EmbeddedBroker.builder().setUp(inside -> inside.putVirtualHost("other")));
        declare("orders", null);
        open();
        send("/queue/ordres", "x");
        browser.awaitText("#sent", "There is no queue 'ordres'");
        browser.type("#listen input", "/queue/ordres");
        browser.click("#listen button");
        browser.awaitText("#status", "no queue 'ordres'");

        listen("/queue/orders");
        browser.type("#login [name=vhost]", "other");
        browser.click("#login button");
        browser.awaitText("#status", "no queue 'orders' in vhost 'other'");
        assertThat(queueNames("/")).containsExactly("orders");
        assertThat(queueNames("other")).isEmpty();
    }

    @Test
    void lookingNeedsTheRightToRead() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", null);
        open();
        broker.run(inside -> inside.users().permit(new Permission("guest", "/", ".*", ".*", "^$")));
        browser.awaitText("#status", "read access to exchange 'amq.topic'");

        browser.type("#listen input", "/queue/orders");
        browser.click("#listen button");
        browser.awaitText("#status", "read access to queue 'orders'");
    }

    @Test
    void aPageFromAnotherOriginGetsAWebSocketOnlyIfAllowed() throws Exception {
        try (EmbeddedBroker elsewhere = EmbeddedBroker.start();
                EmbeddedBroker allowing = EmbeddedBroker.builder()
                        .allowOrigin(elsewhere.address(Protocol.HTTP))
                        .start()) {
            start(EmbeddedBroker.builder());
            browser.open(elsewhere.address(Protocol.HTTP) + "/no-such-page");
            browser.awaitText("body", "Not Found");
            String attempt = "new Promise(done => { const socket = new WebSocket('ws://127.0.0.1:%d/ws');"
                    + " socket.onopen = () => done('open'); socket.onerror = () => done('refused'); })";

            assertThat(browser.evaluate(attempt.formatted(broker.port(Protocol.HTTP)))
                            .asText())
                    .isEqualTo("refused");
            assertThat(browser.evaluate(attempt.formatted(allowing.port(Protocol.HTTP)))
                            .asText())
                    .isEqualTo("open");
        }
    }
}
