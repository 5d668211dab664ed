package mqsh.server.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import mqsh.broker.service.BrokerLimits;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import mqsh.testing.ApiClient.Reply;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where the embedded management API promises more than RabbitMQ's does. */
class ManagementTest {
    private static final String MESSAGE = """
            {"routing_key":"q","properties":{"delivery_mode":2},"payload":"%s","payload_encoding":"string"}""";
    private static final String EVERYTHING = """
            {"vhosts":[{"name":"shop","metadata":{"description":"d","tags":["t"],"default_queue_type":"quorum"}}],
             "users":[{"name":"app","password":"secret","tags":"management","limits":{"max-channels":9}}],
             "permissions":[{"user":"app","vhost":"shop","configure":"","write":".*","read":"^o"}],
             "topic_permissions":[{"user":"app","vhost":"shop","exchange":"events","write":"^a","read":"^b"}],
             "global_parameters":[{"name":"cluster_name","value":"test"}],
             "parameters":[{"component":"vhost-limits","vhost":"shop","name":"limits","value":{"max-queues":1}},
                           {"component":"operator_policy","vhost":"shop","name":"cap",
                            "value":{"pattern":".","apply-to":"queues","definition":{"max-length":9}}}],
             "policies":[{"vhost":"shop","name":"p","pattern":"^o","definition":{"message-ttl":60000}}],
             "exchanges":[{"vhost":"shop","name":"events","type":"topic"}],
             "queues":[{"vhost":"shop","name":"orders"}],
             "bindings":[{"vhost":"shop","source":"events","destination":"orders","routing_key":"a.#"}]}""";

    private final List<String> notices = new CopyOnWriteArrayList<>();
    private EmbeddedBroker broker;
    private ApiClient api;

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void countsAreExactAfterEveryStep() throws Exception {
        start(EmbeddedBroker.builder());
        api.call("PUT", "queues/%2F/q", "{}");
        try (Connection connection = Clients.connect(broker.amqpUrl())) {
            Channel channel = connection.createChannel();
            for (int sent = 1; sent <= 3; sent++) {
                publish("m");
                assertThat(counts("queues/%2F/q", "")).containsExactly(sent, 0, sent, 0);
            }
            channel.basicAck(channel.basicGet("q", false).getEnvelope().getDeliveryTag(), false);
            channel.basicGet("q", false);
            assertThat(counts("queues/%2F/q", "")).containsExactly(1, 1, 3, 1);
            assertThat(counts("vhosts/%2F", "")).containsExactly(1, 1, 3, 1);
            assertThat(counts("overview", "/queue_totals")).containsExactly(1, 1, 3, 1);
            assertThat(api.call("GET", "overview", null)
                            .at("/message_stats/publish_details/rate")
                            .asDouble())
                    .isZero();
            publish("m");
            assertThat(api.call("GET", "overview", null)
                            .at("/message_stats/publish_details/rate")
                            .asDouble())
                    .isPositive();
        }
    }

    @Test
    void aPublishDuringAnAlarmIsRefusedAndAGetIsBounded() {
        start(EmbeddedBroker.builder().limits(new BrokerLimits(100_000, 100_000)));
        api.call("PUT", "queues/%2F/q", "{}");
        assertThat(publish("x".repeat(60_000)).status()).isEqualTo(200);
        assertThat(publish("x".repeat(60_000)).status()).isEqualTo(200);
        assertThat(publish("late").status()).isEqualTo(503);
        assertThat(api.request("GET", "health/checks/alarms", null).status()).isEqualTo(503);
        assertThat(api.call("GET", "nodes", null).at("/0/mem_alarm").asBoolean())
                .isTrue();

        assertThat(api.call(
                        "POST",
                        "queues/%2F/q/get",
                        "{\"count\":9,\"ackmode\":\"ack_requeue_false\",\"encoding\":\"auto\"}"))
                .hasSize(1);
        assertThat(counts("queues/%2F/q", "").get(0)).isOne();
        api.call("GET", "health/checks/alarms", null);
    }

    @Test
    void whatIsImportedSurvivesARestartAndAnExport(@TempDir Path data) {
        start(EmbeddedBroker.builder().dataDirectory(data));
        api.call("POST", "definitions", EVERYTHING);
        JsonNode exported = api.call("GET", "definitions", null);
        assertThat(exported.findValuesAsText("name"))
                .contains("shop", "app", "cluster_name", "cap", "p", "events", "orders");
        assertThat(exported.toString()).contains("\"max-queues\":1", "\"max-channels\":9");
        assertThat(exported.at("/topic_permissions/0/write").asText()).isEqualTo("^a");
        assertThat(api.call("GET", "queues/shop/orders", null).path("type").asText())
                .isEqualTo("quorum");

        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(data));
        assertThat(api.call("GET", "definitions", null)).isEqualTo(exported);

        broker.close();
        start(EmbeddedBroker.builder());
        api.call("POST", "definitions", exported.toString());
        assertThat(api.call("GET", "definitions", null)).isEqualTo(exported);
        assertThat(notices).isEmpty();
    }

    @Test
    void aRefusedImportChangesNothingAndNamesEveryCause() {
        start(EmbeddedBroker.builder());
        JsonNode before = api.call("GET", "definitions", null);
        Reply reply = api.request(
                "POST",
                "definitions",
                EVERYTHING
                        .replace("\"name\":\"orders\"", "\"name\":\"orders\",\"arguments\":{\"x-queue-type\":\"log\"}")
                        .replace("operator_policy", "shovel")
                        .replace("max-channels\":9", "max-connections\":\"few\""));
        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.json().path("reason").asText())
                .contains("x-queue-type", "shovel", "max-connections", "nothing was imported");
        assertThat(api.call("GET", "definitions", null)).isEqualTo(before);
    }

    @Test
    void anImportReportsWhatRabbitMqDropsInSilence() {
        start(EmbeddedBroker.builder());
        api.call("PUT", "queues/%2F/q", "{\"durable\":true}");
        api.call("POST", "definitions/%2F", """
                {"queues":[{"name":"q","arguments":{"x-max-length":1}}],"bindings":[{"source":"amq.direct","destination":"gone"}]}""");
        assertThat(notices)
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("queue 'q'", "x-max-length"),
                        notice -> assertThat(notice).contains("binding", "no queue 'gone'"));
    }

    @Test
    void bindingsThatDifferOnlyInArgumentsAreDeletedOneByOne() {
        start(EmbeddedBroker.builder());
        api.call("PUT", "queues/%2F/q", "{}");
        String between = "bindings/%2F/e/amq.headers/q/q";
        api.call("POST", between, "{\"arguments\":{\"n\":1}}");
        api.call("POST", between, "{\"arguments\":{\"n\":2}}");
        JsonNode both = api.call("GET", between, null);
        api.call(
                "DELETE",
                between + "/" + ApiClient.segment(both.at("/0/properties_key").asText()),
                null);
        assertThat(api.call("GET", between, null)).containsExactly(both.get(1));
    }

    @Test
    void aUserClosesOnlyItsOwnConnections() throws Exception {
        start(EmbeddedBroker.builder());
        api.putUser("watcher", "monitoring");
        api.putUser("member", "management");
        Connection connection = Clients.connect(broker.amqpUrl());
        String path = "connections/"
                + ApiClient.segment(api.as("watcher")
                        .call("GET", "connections", null)
                        .at("/0/name")
                        .asText());
        assertThat(api.as("member").call("GET", "connections", null)).isEmpty();
        assertThat(api.as("member").request("GET", path, null).status()).isEqualTo(401);
        assertThat(api.as("watcher").request("DELETE", path, null).status()).isEqualTo(401);
        assertThat(api.as("watcher")
                        .request("DELETE", "connections/username/guest", null)
                        .status())
                .isEqualTo(401);
        api.call("DELETE", path, null);
        await().atMost(Duration.ofSeconds(30)).until(() -> !connection.isOpen());
        assertThat(Clients.refusal(connection.getCloseReason())).isEqualTo("connection 320");
    }

    /** RabbitMQ 3.10 answers these with 400 and 500. */
    @Test
    void aMissingExchangeOrNodeIsNotFound() {
        start(EmbeddedBroker.builder());
        assertThat(api.request("POST", "exchanges/%2F/missing/publish", MESSAGE).status())
                .isEqualTo(404);
        assertThat(api.request("GET", "nodes/missing", null).status()).isEqualTo(404);
    }

    @Test
    void aNameFilterThatBacktracksIsStopped() {
        start(EmbeddedBroker.builder());
        api.call("PUT", "queues/%2F/" + "a".repeat(100), "{}");
        Reply reply = api.request("GET", "queues?page=1&use_regex=true&name=" + ApiClient.segment("(.*a){20}b"), null);
        assertThat(reply.json().path("reason").asText()).contains("takes too long");
    }

    private void start(BrokerBuilder builder) {
        broker = builder.notices(notices::add).start();
        api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
    }

    private Reply publish(String body) {
        return api.request("POST", "exchanges/%2F/amq.default/publish", MESSAGE.formatted(body));
    }

    /** Ready, unacknowledged, published and acknowledged. */
    private List<Integer> counts(String path, String depth) {
        JsonNode shown = api.call("GET", path, null);
        return Stream.of(
                        depth + "/messages_ready",
                        depth + "/messages_unacknowledged",
                        "/message_stats/publish",
                        "/message_stats/ack")
                .map(field -> shown.at(field).asInt(-1))
                .toList();
    }

    @Test
    void aClientIsToldTheClustersName() throws Exception {
        start(EmbeddedBroker.builder());
        api.call("POST", "definitions", EVERYTHING);

        try (Connection connection = Clients.connect(broker.amqpUrl())) {
            assertThat(connection.getServerProperties().get("cluster_name")).hasToString("test");
        }
    }
}
