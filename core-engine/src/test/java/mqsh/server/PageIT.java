package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.Return;
import io.netty.handler.codec.mqtt.MqttProperties;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import mqsh.model.account.Permission;
import mqsh.mqtt.Publication;
import mqsh.testing.Chromium;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
import mqsh.testing.RawMqtt;
import mqsh.topology.TopologyPhrases;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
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

    /** The page would go on asking at a port that another test may get. */
    @AfterEach
    void leaveThePage() throws Exception {
        browser.open("about:blank");
    }

    private static void send(String exchange, String key, String body) throws Exception {
        fillIn(exchange, key, body);
        browser.click("#publish");
    }

    private static void fillIn(String exchange, String key, String body) throws Exception {
        browser.click("#tab-send");
        browser.type("#draft [name=exchange]", exchange);
        browser.type("#draft [name=key]", key);
        browser.type("#draft [name=body]", body);
    }

    private void open(String place) throws Exception {
        browser.open(broker.address(Protocol.HTTP) + "/#" + place);
        browser.awaitText("#status", "Connected as guest");
    }

    private void watch(String place) throws Exception {
        open(place);
        browser.awaitText("#traffic-note", "Watching");
    }

    /** Opens a waiting message, counted from 1, and gives its selector. */
    private static String unfold(int position) throws Exception {
        String row = "#waiting > li:nth-child(" + position + ")";
        browser.click(row + " summary");
        browser.awaitTrue("document.querySelector('" + row + " pre')?.textContent");
        return row;
    }

    private static void logIn(String user, String password) throws Exception {
        browser.type("#login [name=user]", user);
        browser.type("#login [name=password]", password);
        browser.click("#login button");
    }

    private static void agreeTo(String question) throws Exception {
        browser.awaitText("#question[open]", question);
        browser.click("#agree");
    }

    private List<String> bindingsTo(String queue) {
        return broker.call(inside -> inside.virtualHost("/").bindings().toQueue(queue).stream()
                .map(binding -> binding.routingKey() + "{" + TopologyPhrases.fields(binding.arguments()) + "}")
                .toList());
    }

    private List<String> queueNames(String vhost) {
        return broker.call(inside -> inside.virtualHost(vhost).queues().all().stream()
                .map(queue -> queue.name())
                .toList());
    }

    private void putNumbered(String queue, int count) throws Exception {
        put(queue, plain(), numbered(count).toArray(String[]::new));
        channel.queueDeclarePassive(queue);
    }

    private static List<String> numbered(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(i -> "order " + i + ".").toList();
    }

    @Test
    void thePictureIsLiveAndHasExclusiveQueuesAndNamesAsText() throws Exception {
        start(EmbeddedBroker.builder());
        watch("");
        channel.queueDeclare(MARKUP, false, true, false, null);
        channel.queueBind(MARKUP, "amq.topic", "<b>key</b>");
        browser.awaitText("#graph .edge", "<b>key</b>");
        browser.awaitText("#graph .queue", MARKUP + " (queue, exclusive)");

        channel.basicPublish(
                "amq.topic",
                "<b>key</b>",
                plain().headers(Map.of(MARKUP, MARKUP)).build(),
                Clients.utf8(MARKUP));
        browser.awaitText("#graph .counts", "1 ready, 0 consumers");
        browser.click("#passed summary");
        browser.awaitText("#passed pre", MARKUP);
        assertThat(browser.texts("#passed dt, #passed dd")).containsExactly(MARKUP, MARKUP);
        assertThat(browser.texts("img, b")).isEmpty();

        channel.queueUnbind(MARKUP, "amq.topic", "<b>key</b>");
        browser.awaitTrue("!document.querySelector('#graph .edge')");
    }

    @Test
    void sendingSaysWhereTheMessageWentAndWhy() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
        channel.queueBind("orders", "amq.topic", "order.*");
        open("");
        fillIn("amq.topic", "order.new", "ff 00 fe");
        browser.type("#draft [name=form]", "hex");
        browser.type("#draft [name=correlation_id]", "c-1");
        browser.click("#add-header");
        browser.type("#headers [placeholder=Name]", "id");
        browser.type("#headers select", "long");
        browser.type("#headers [placeholder=Value]", "many");
        browser.click("#publish");
        browser.awaitText("#sent", "id: 'many' does not fit the type long");

        browser.type("#headers [placeholder=Value]", "1234567890123456789");
        browser.click("#preview");
        browser.awaitText("#sent", "It would reach 1 queue. Nothing was sent.");
        browser.click("#publish");
        browser.awaitText("#sent", "Sent to 1 queue.");
        assertThat(browser.text("#sent code")).isEqualTo("amq.topic --[order.*]--> orders");
        browser.click("#publish");
        browser.awaitText("#sent", "Refused by 1 full queue.");
        send("amq.topic", "order.new.eu", "00");
        browser.awaitText("#sent", "It reached no queue");
        assertThat(browser.text("#sent")).contains("has no binding that matches", "Near misses", "order.*");

        GetResponse sent = channel.basicGet("orders", true);
        assertThat(sent.getBody()).containsExactly(0xff, 0, 0xfe);
        assertThat(sent.getProps().getHeaders()).isEqualTo(Map.of("id", 1234567890123456789L));
        assertThat(sent.getProps().getCorrelationId()).isEqualTo("c-1");
        assertThat(sent.getProps().getDeliveryMode()).isEqualTo(2);
        assertThat(sent.getMessageCount()).isZero();
    }

    @Test
    void theEngineAloneShowsGzipTextAndHex() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", null);
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(Clients.utf8("{\"id\":1234567890123456789}"));
        }
        HexFormat hex = HexFormat.of();
        Map<String, Object> headers =
                Map.of("at", Date.from(Instant.parse("2030-01-31T12:00:00Z")), "trace", "one\ntwo");
        channel.basicPublish(
                "", "orders", plain().contentEncoding("gzip").headers(headers).build(), packed.toByteArray());

        channel.basicPublish("", "orders", null, hex.parseHex("636166e9"));
        put("orders", plain(), "€".repeat(70_000) + "the end");
        open("queue=orders");

        assertThat(browser.text(unfold(1) + " pre")).isEqualTo("{\"id\":1234567890123456789}");
        assertThat(browser.texts("#waiting > li:first-child dd")).contains("gzip", "2030-01-31T12:00:00Z", "one\ntwo");

        String binary = unfold(2);
        assertThat(browser.text(binary + " pre"))
                .startsWith("00000000  63 61 66 e9")
                .endsWith("caf.");
        browser.type(binary + " select", "Windows-1252");
        browser.awaitText(binary + " pre", "café");
        String large = unfold(3);
        assertThat(browser.text(large + " pre")).matches("€+");
        browser.click(large + " .load");
        browser.awaitText(large + " pre", "the end");
    }

    @Test
    void theFieldsOfAmqp1AndMqttAreShown() throws Exception {
        start(EmbeddedBroker.builder().listen(Protocol.MQTT, 0));
        declare("orders", null);
        channel.queueBind("orders", "amq.topic", "#");
        try (RawAmqp1 client = RawAmqp1.open(broker.port(Protocol.AMQP), "/").attachSender(0, "/queues/orders")) {
            client.publish(
                            0,
                            RawAmqp1.message(
                                    new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-mark"), 'c')),
                                    new Properties().setSubject(MARKUP).setCreationTime(1500),
                                    new AmqpValue<>(Map.of("id", 7)),
                                    new Footer(Map.of(Symbol.valueOf("x-sum"), 9))))
                    .outcome();
        }
        try (RawMqtt client = new RawMqtt(broker.port(Protocol.MQTT), RawMqtt.client("lamp"))) {
            client.publish(new Publication("lights/hall", 1, true, MqttProperties.NO_PROPERTIES, Clients.utf8("on")));
        }
        open("queue=orders");

        assertThat(browser.texts(unfold(1) + " :is(dt, dd)"))
                .containsSequence("subject", MARKUP, "creation-time", "1970-01-01T00:00:01.500Z")
                .containsSequence("x-opt-mark", "c")
                .containsSequence("value", "{id=7}")
                .containsSequence("x-sum", "9");
        assertThat(browser.texts(unfold(2) + " :is(h3, dt, dd)")).containsSequence("MQTT", "retain", "true");
    }

    @Test
    void itAsksForALoginWhereThereIsNoGuest() throws Exception {
        start(EmbeddedBroker.builder().user("app", "p:ss w"));
        declare("orders", null);
        put("orders", plain(), "seen by the page");
        browser.open(broker.address(Protocol.HTTP) + "/#queue=orders");
        browser.awaitText("#status", "needs a login");
        logIn("app", "wrong");
        browser.awaitText("#status", "The login was refused");

        logIn("app", "p:ss w");
        browser.awaitText("#graph svg", "orders");
        browser.awaitText("#waiting", "seen by the page");
        assertThat(browser.evaluate(
                                "fetch('/page/browse?queue=orders', {method: 'POST'}).then(answer => answer.status)")
                        .asInt())
                .isEqualTo(401);
    }

    @Test
    void aLoginInTheUrlIsUsed() throws Exception {
        start(EmbeddedBroker.builder().user("app", "p:s+s w&"));
        declare("orders", null);
        browser.open(broker.address(Protocol.HTTP).replace("//", "//app:p%3As+s%20w&@"));
        browser.awaitText("#status", "Connected as app");
        browser.click("#graph .queue");
        browser.awaitText("#depth", "0 ready");
    }

    @Test
    void anOpenPageChangesNothingForAnyoneElseAndItsTrafficCanBePaused() throws Exception {
        start(EmbeddedBroker.builder());
        watch("");
        List<Return> returned = new CopyOnWriteArrayList<>();
        channel.addReturnListener(returned::add);
        channel.confirmSelect();
        channel.basicPublish("amq.topic", "nobody", true, null, Clients.utf8("unroutable"));
        channel.waitForConfirmsOrDie();

        assertThat(returned).hasSize(1);
        browser.awaitText("#passed", "unroutable→ no queue");
        assertThat(queueNames("/")).isEmpty();

        browser.click("#pause");
        put("nowhere", plain(), "meanwhile");
        browser.awaitText("#traffic-note", "Paused, with 1 new message");
        assertThat(browser.text("#passed")).doesNotContain("meanwhile");
        browser.click("#pause");
        browser.awaitText("#passed li", "meanwhile→ no queue");
        browser.type("#filter", "NOBODY");
        assertThat(browser.texts("#passed li:not([hidden]) .start")).containsExactly("unroutable");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum", "auto-delete"})
    void lookingAtAQueueLeavesItAsItWasAndTakingRemovesOneMessage(String kind) throws Exception {
        start(EmbeddedBroker.builder());
        channel.queueDeclare(
                "orders",
                true,
                false,
                kind.equals("auto-delete"),
                kind.equals("quorum") ? Map.of("x-queue-type", kind, "x-delivery-limit", 0) : null);
        putNumbered("orders", 500);
        open("queue=orders");
        browser.awaitText("#depth", "500 ready");

        browser.click(unfold(2) + " .take");
        browser.click("#agree");
        browser.awaitText("#taken", "order 2.");
        browser.awaitText("#waiting", "order 51.");

        browser.click(unfold(1) + " .take");
        assertThat(channel.basicGet("orders", true).getEnvelope().isRedeliver()).isFalse();
        browser.click("#agree");
        browser.awaitText("#outcome", "no longer waits");
        assertThat(drain("orders")).isEqualTo(numbered(500).subList(2, 500));
    }

    @Test
    void aStreamIsReadToItsEndAndOffersNoTaking() throws Exception {
        start(EmbeddedBroker.builder());
        declare("events", Map.of("x-queue-type", "stream"));
        putNumbered("events", 120);
        open("queue=events");
        browser.awaitText("#depth", "120 messages kept");
        browser.type("#page-number", "2");
        browser.awaitText("#waiting > li:first-child", "@50");
        browser.click("#last");
        browser.awaitText("#waiting > li:last-child", "order 120.");

        assertThat(browser.text(unfold(1))).contains("@100", "order 101.");
        assertThat(browser.texts(".take, #purge:not([hidden])")).isEmpty();
    }

    @Test
    void purgingAndDeletingAskAndTouchOnlyWhatWasAgreed() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", null);
        putNumbered("orders", 3);
        open("queue=orders");
        browser.awaitText("#depth", "3 ready");
        browser.click("#purge");
        browser.awaitText("#question", "destroys 3 ready messages");
        assertThat(browser.evaluate(
                                "import('/page/controls.js').then(page => page.agrees('A late question?', 'Delete'))")
                        .asBoolean(true))
                .isFalse();
        assertThat(browser.text("#question")).contains("Purge 'orders'?");
        browser.press("Enter");
        browser.awaitTrue("!document.querySelector('#question').open");

        browser.click("#purge");
        assertThat(channel.queueDelete("orders").getMessageCount()).isEqualTo(3);
        declare("orders", null);
        putNumbered("orders", 2);
        browser.click("#agree");
        browser.awaitText("#outcome", "Refused: the queue was declared again");
        browser.awaitText("#depth", "2 ready");
        browser.click("#purge");
        browser.click("#agree");
        browser.awaitText("#outcome", "Purged 2 messages");

        browser.awaitText("#depth", "0 ready");
        browser.click("#delete");
        browser.awaitText("#question[open]", "It is empty");
        putNumbered("orders", 1);
        channel.basicGet("orders", false);
        browser.click("#agree");
        browser.awaitText("#outcome", "no longer empty");
        browser.awaitText("#depth", "1 unacknowledged");
        browser.click("#delete");
        browser.awaitText("#question[open]", "destroys 1 message");
        browser.click("#agree");
        browser.awaitText("#outcome", "Deleted");
        assertThat(queueNames("/")).isEmpty();
    }

    @Test
    void unbindingRemovesOnlyTheBindingThatWasNamed() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", null);
        channel.queueBind("orders", "amq.match", "a", Map.of("region", 1));
        channel.queueBind("orders", "amq.match", "a", Map.of("region", "1"));
        channel.queueBind("orders", "amq.topic", MARKUP);
        open("queue=orders");
        browser.click("#tab-bindings");
        browser.awaitText("#bindings-note", "3 bindings");
        browser.type("#binding-filter", "='1'");
        browser.awaitText("#bindings-note", "1 of 3");
        browser.click(".unbind");
        agreeTo("Remove the binding from 'amq.match' to the queue 'orders' with key 'a' (region='1')?");
        browser.awaitText("#outcome", "Removed");
        assertThat(bindingsTo("orders")).containsExactlyInAnyOrder("a{region=1}", MARKUP + "{}");

        browser.type("#binding-filter", "img");
        browser.awaitText("#bound", MARKUP);
        browser.click(".unbind");
        browser.awaitText("#question[open]", MARKUP);
        channel.queueUnbind("orders", "amq.topic", MARKUP);
        browser.click("#agree");
        browser.awaitText("#outcome", "no longer exists");
        assertThat(browser.texts("img")).isEmpty();
    }

    @Test
    void deletingAnExchangeSaysWhatGoesWithItAndDestroysOnlyWhatWasAgreed() throws Exception {
        start(EmbeddedBroker.builder());
        channel.exchangeDeclare("later", "x-delayed-message", true, true, Map.of("x-delayed-type", "fanout"));
        channel.exchangeDeclare("events", "topic");
        channel.exchangeBind("events", "later", "");
        declare("orders", Map.of("x-dead-letter-exchange", "events"));
        channel.confirmSelect();
        open("exchange=events");
        browser.click("#delete");
        browser.awaitText("#question[open]", "lose their dead-letter exchange: 'orders'");
        assertThat(browser.text("#question"))
                .contains("no other binding: 'later'")
                .doesNotContain("destroys");
        channel.basicPublish(
                "later", "", plain().headers(Map.of("x-delay", 3_600_000)).build(), new byte[0]);
        channel.waitForConfirmsOrDie();
        browser.click("#agree");
        browser.awaitText("#outcome", "Refused: it would now destroy delayed messages");

        browser.click("#delete");
        browser.awaitText("#question[open]", "destroys 1 delayed message");
        browser.click("#agree");
        browser.awaitText("#outcome", "Deleted the exchange 'events', with 1 message.");
        browser.awaitText("#chosen", "missing exchange");

        channel.exchangeDeclare("events", "topic");
        browser.click("#delete");
        browser.awaitText("#question[open]", "Delete the exchange 'events'?");
        channel.exchangeDelete("events");
        channel.exchangeDeclare("events", "direct");
        browser.click("#agree");
        browser.awaitText("#outcome", "declared again");

        broker.run(inside -> inside.users().permit(new Permission("guest", "/", "^$", ".*", ".*")));
        browser.click("#delete");
        agreeTo("Delete the exchange 'events'?");
        browser.awaitText("#outcome", "configure access to exchange 'events'");
        assertThat((boolean) broker.call(
                        inside -> inside.virtualHost("/").exchanges().find("events") != null))
                .isTrue();
    }

    @Test
    void watchingAnExchangeLeavesItsAlternateExchangeItsMessages() throws Exception {
        start(EmbeddedBroker.builder());
        channel.exchangeDeclare("front", "fanout");
        channel.exchangeDeclare("events", "topic", false, true, Map.of("alternate-exchange", "amq.fanout"));
        channel.exchangeBind("events", "front", "");
        declare("orders", null);
        declare("strays", null);
        channel.queueBind("orders", "events", "*.order");
        channel.queueBind("strays", "amq.fanout", "");
        watch("exchange=events");
        browser.type("#pattern", "eu.#");
        browser.awaitText("#traffic-note", "Watching");

        channel.basicPublish("events", "us.order", null, Clients.utf8("elsewhere"));
        channel.basicPublish("events", "eu.typo", null, Clients.utf8("stray"));
        channel.basicPublish("front", "eu.order", null, Clients.utf8("routed"));
        browser.awaitText("#passed", "routed→ orders");
        assertThat(browser.text("#passed")).contains("stray→ strays").doesNotContain("elsewhere");
        assertThat(drain("strays")).containsExactly("stray");
        assertThat(drain("orders")).containsExactly("elsewhere", "routed");
    }

    @Test
    void aQueueThatIsNotThereIsAnErrorAndIsNeverCreated() throws Exception {
        start(EmbeddedBroker.builder().setUp(inside -> inside.putVirtualHost("other")));
        declare("orders", null);
        open("queue=ordres");
        browser.awaitText("#depth", "no queue 'ordres'");
        send("", "ordres", "x");
        browser.awaitText("#sent", "finds no queue named 'ordres'");

        browser.click("#graph .queue");
        browser.awaitText("#depth", "0 ready");
        browser.evaluate("location.hash = 'vhost=other&queue=orders'");
        browser.awaitText("#depth", "no queue 'orders' in vhost 'other'");
        assertThat(queueNames("/")).containsExactly("orders");
        assertThat(queueNames("other")).isEmpty();
    }

    @Test
    void lookingNeedsTheRightToRead() throws Exception {
        start(EmbeddedBroker.builder());
        declare("orders", null);
        broker.run(inside -> inside.users().permit(new Permission("guest", "/", ".*", ".*", "^amq.direct$")));
        watch("");
        put("orders", plain(), "secret");
        channel.basicPublish("amq.topic", "", null, Clients.utf8("secret"));
        channel.basicPublish("amq.direct", "", null, Clients.utf8("public"));
        browser.awaitText("#passed", "public");
        assertThat(browser.texts("#passed li")).hasSize(1);

        browser.evaluate("location.hash = 'exchange=amq.topic'");
        browser.awaitText("#traffic-note", "read access to exchange 'amq.topic'");
        browser.evaluate("location.hash = 'queue=orders'");
        browser.awaitText("#depth", "read access to queue 'orders'");
    }

    @Test
    void theStatusFollowsAFrozenAndAStoppedBroker() throws Exception {
        start(EmbeddedBroker.builder());
        open("queue=missing");
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        CompletableFuture<Void> frozen = CompletableFuture.runAsync(() -> broker.run(inside -> thaw.join()));
        try {
            browser.awaitText("#status", "does not answer");
        } finally {
            thaw.complete(null);
        }
        frozen.join();
        browser.awaitText("#status", "Connected as guest");
        browser.awaitText("#depth", "no queue 'missing'");

        broker.close();
        browser.awaitText("#status", "cannot be reached");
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
