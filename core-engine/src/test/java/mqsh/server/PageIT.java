package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import mqsh.testing.Chromium;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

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

    @Test
    void itDrawsSendsListsAndClears() throws Exception {
        start(EmbeddedBroker.builder());
        channel.exchangeDeclare("events", "topic");
        declare("orders", Map.of("x-dead-letter-exchange", "amq.fanout"));
        declare("<b>parked</b>", null);
        channel.queueBind("orders", "events", "order.#");
        channel.queueBind("<b>parked</b>", "amq.fanout", "");
        browser.open(broker.address(Protocol.HTTP));
        browser.awaitText("#status", "listening to /topic/#");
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
        browser.type("#listen input", "/queue/orders");
        browser.click("#listen button");
        channel.basicPublish("", "orders", null, Clients.utf8("taken by the page"));
        browser.awaitText("#messages", "taken by the page");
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
