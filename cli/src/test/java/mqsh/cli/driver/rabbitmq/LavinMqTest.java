package mqsh.cli.driver.rabbitmq;

import static mqsh.cli.testing.ScriptedHttp.answer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ScriptedHttp;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Answers in the shape that LavinMQ's source gives them, to a user without the tag policymaker. No LavinMQ runs here. */
class LavinMqTest {
    private static final String WORK = """
            {"name":"work","durable":true,"arguments":{},"effective_policy_definition":{"delivery-limit":2}}""";
    private static final String REST = """
            {"name":"rest","durable":true,"arguments":{"x-max-length":5},"effective_policy_definition":{}}""";
    private static final String SHOP = """
            {"name":"shop","type":"direct","arguments":{"x-alternate-exchange":"next"},"effective_policy_definition":{}}""";
    private static final String NEXT = """
            {"name":"next","type":"direct","arguments":{},"effective_policy_definition":{"alternate-exchange":"amq.fanout"}}""";

    private static final Map<String, String> ANSWERS = Map.of(
            "overview",
            "{\"product_name\":\"LavinMQ\",\"lavinmq_version\":\"2.9.0\"}",
            "queues/%2F",
            "[" + WORK + "," + REST + "]",
            "queues/%2F/work",
            WORK,
            "queues/%2F/rest",
            REST,
            "exchanges/%2F",
            "[" + SHOP + "," + NEXT + "]",
            "exchanges/%2F/shop",
            SHOP,
            "exchanges/%2F/next",
            NEXT,
            "bindings/%2F",
            "[{\"source\":\"amq.fanout\",\"destination\":\"rest\"}]");

    private ScriptedHttp server;
    private ApiInspector inspector;

    @BeforeEach
    void serve() throws IOException {
        server = new ScriptedHttp(request -> {
            String body = ANSWERS.get(request.path().replaceAll("^/api/|\\?.*", ""));
            return body == null ? answer(403, "{\"reason\":\"Access refused\"}") : answer(200, body);
        });
        BrokerUrl url = BrokerUrl.parse(server.url());
        ManagementApi api = new ManagementApi(
                new HttpEndpoint(url, Target.of(url, null), new Environment(Map.of(), Path.of(".")), new HostOrder()),
                "/");
        inspector = new ApiInspector(() -> api, api::identity);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void itsVersionIsNoRabbitMqs() {
        assertThat(inspector.identity()).hasToString("LavinMQ 2.9.0");
        assertThat(inspector.identity().isAtLeast(RabbitMqVersion.V3_10)).isFalse();
    }

    @Test
    void anOrdinaryQueueMayHaveADeliveryLimit() {
        assertThat(inspector.queue("work").orElseThrow().lowest(QueueSettings::deliveryLimit))
                .isEqualTo(2);
        ApiInspector.QueueFacts rest = inspector.queue("rest").orElseThrow();
        assertThat(rest.lowest(QueueSettings::deliveryLimit)).isEqualTo(QueueSettings.UNLIMITED);
        assertThat(rest.dropsHead()).isTrue();
    }

    @Test
    void alternateExchangesCountHoweverTheyAreGiven(@TempDir Path home) {
        assertThat(inspector
                        .policies()
                        .orElseThrow()
                        .possibleAlternatesOf(inspector.exchange("shop").orElseThrow()))
                .containsExactly("next");
        assertThat(inspector
                        .policies()
                        .orElseThrow()
                        .possibleAlternatesOf(inspector.exchange("next").orElseThrow()))
                .containsExactly("amq.fanout");

        // Route asks only the API, so the broker's address may as well be that server's.
        Cli mqsh = Cli.in(home).on(server.url().replace("http", "amqp"), server.url());
        assertThat(mqsh.ok("route", "-e", "shop", "-o", "raw").lines()).containsExactly("rest");
    }
}
