package mqsh.cli.command.forwarding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Every shovel and link here connects two virtual hosts of the one node. */
class ForwardingIT extends OnRabbitMq {
    private String other;
    private Cli there;

    @BeforeAll
    void createTheOtherEnd() {
        other = api.createVhost();
        there = mqsh().on(rabbit.amqpUrl(other), api.url());
        for (String tag : List.of("monitoring", "management", "policymaker")) {
            api.putUser(tag + "-" + vhost, tag);
            api.permit(vhost, tag + "-" + vhost, ".*", ".*", ".*");
        }
        api.permit(other, "management-" + vhost, ".*", ".*", ".*");
    }

    @AfterEach
    void stopThem() {
        for (JsonNode parameter : api.call("GET", "parameters", null)) {
            if (parameter.path("vhost").asText().equals(vhost)) {
                api.request(
                        "DELETE",
                        "parameters/" + parameter.path("component").asText() + "/" + vhost + "/"
                                + parameter.path("name").asText(),
                        null);
            }
        }
    }

    @AfterAll
    void deleteTheOtherEnd() {
        api.deleteVhost(other);
        List.of("monitoring", "management", "policymaker")
                .forEach(tag -> api.call("DELETE", "users/" + tag + "-" + vhost, null));
    }

    private String uri(String tag, String password, String inVhost) {
        return "amqp://" + tag + "-" + vhost + ":" + password + "@127.0.0.1:" + rabbit.amqpPort() + "/" + inVhost;
    }

    private String otherUri() {
        return uri("management", ApiClient.PASSWORD, other);
    }

    private Cli as(String tag) {
        return mqsh().on(uri(tag, ApiClient.PASSWORD, vhost), "http://127.0.0.1:" + rabbit.httpPort());
    }

    private Outcome shovel(String line) {
        return mqsh().run(("shovel create " + line + (line.contains("--wait") ? "" : " --wait 1m")).split(" "));
    }

    private static void eventually(Runnable assertion) {
        await().atMost(Cli.PATIENCE).pollDelay(Duration.ZERO).untilAsserted(assertion::run);
    }

    @Test
    void aShovelMovesMessagesAndNeverShowsItsPassword() throws IOException {
        mqsh().ok("send", "out", "moved", "--create");
        there.ok("queue", "create", "in");
        Files.writeString(home.resolve("uri"), "\uFEFF" + otherUri() + "\r\n");
        shovel("move --src-queue out --dest-queue in --dest-uri-file uri").assertOk();
        assertThat(there.ok("receive", "in", "--timeout", "1m").lines()).containsExactly("moved");

        assertThat(shovel("move --src-queue out --dest-queue in --dest-uri-file uri")
                        .assertOk()
                        .err())
                .contains("Kept");
        shovel("move --src-queue out --dest-queue in --dest-vhost " + other).assertFailed(6, "--replace");
        String destination = "queue 'in' in virtual host '" + other + "'";
        for (Cli viewer : List.of(mqsh(), as("monitoring"), as("policymaker"))) {
            assertThat(viewer.ok("shovel", "list").out()).contains(destination);
            assertThat(viewer.ok("route", "-e", "", "-k", "out").out())
                    .contains("shovel 'move' moves it on to " + destination);
        }
        for (String line : List.of(
                "shovel list -o json",
                "shovel show move",
                "topology show",
                "topology export",
                "api parameters",
                "api definitions")) {
            Outcome shown = mqsh().ok(line.split(" "));
            assertThat(shown.out() + shown.err()).as(line).contains("move").doesNotContain(ApiClient.PASSWORD);
        }
        assertThat(as("policymaker").ok("shovel", "list").out()).contains("unknown");
        as("management").run("shovel", "list").assertFailed(6, "tag monitoring");
        as("monitoring").run("shovel", "delete", "move", "--if-exists").assertFailed(6, "tag policymaker");
        assertThat(as("management").ok("route", "-e", "", "-k", "out").err()).contains("left out");
        assertThat(as("monitoring").ok("topology", "export").err()).contains("left out");
        mqsh().ok("policy", "set", "cap", "^none$", "max-length=9", "--operator");
        assertThat(as("policymaker").ok("topology", "export").out())
                .contains("\"move\"")
                .containsOnlyOnce("\"cap\"");
        as("monitoring").ok("check", "--checks", "shovels");

        mqsh().ok("shovel", "restart", "move");
        mqsh().ok("shovel", "delete", "move");
        mqsh().run("shovel", "delete", "move").assertFailed(4, "no shovel 'move'");
    }

    @Test
    void aShovelThatCannotConnectIsNoSuccess() {
        mqsh().ok("queue", "create", "stuck");
        Outcome created = shovel("stuck --src-queue stuck --dest-queue in --create --wait 100ms --dest-uri "
                + uri("management", "wr0ng", other));
        assertThat(created.assertFailed(3, "keeps trying").err()).doesNotContain("wr0ng");
        eventually(() -> mqsh().run("check").assertFailed(1, "the shovels check", "'stuck'"));
    }

    @Test
    void aShovelThatWouldLoseMessagesIsRefused() {
        mqsh().ok("send", "kept", "x", "--create");
        mqsh().ok("exchange", "create", "hole", "--type", "direct");
        mqsh().ok("queue", "create", "short", "--arg", "x-max-length=1");
        shovel("s --src-queue kept --dest-exchange hole").assertFailed(6, "no bindings");
        mqsh().ok("bind", "hole", "kept", "-k", "back");
        shovel("s --src-queue kept --dest-exchange hole --dest-key bakc").assertFailed(6, "reaches no queue");
        shovel("s --src-queue kept --dest-exchange hole --dest-key back").assertFailed(6, "its own source");
        shovel("s --src-queue kept --dest-queue kept").assertFailed(6, "into itself");
        shovel("s --src-queue kept --dest-queue short").assertFailed(6, "drops its oldest");
        shovel("s --src-queue kept --dest-queue new --create --arg ack-mode=no-ack")
                .assertFailed(6, "ack-mode");
        shovel("s --src-queue kpet --dest-queue short").assertFailed(4, "Did you mean 'kept'?");
        assertThat(shovel("s --src-queue kept --dest-queue q --dest-uri amqp://u:s3/cret@127.0.0.1:"
                                + rabbit.amqpPort())
                        .assertFailed(2, "%2F")
                        .err())
                .doesNotContain("cret");
        assertThat(ready("kept")).isEqualTo(1);

        shovel("copy --src-exchange hole --src-key k --dest-queue kept").assertOk();
        mqsh().run("shovel", "delete", "copy").assertFailed(6, "would be lost");
    }

    @Test
    void aFederationLinkIsShownAtBothEnds() {
        mqsh().ok("exchange", "create", "events", "--type", "topic");
        there.ok("exchange", "create", "events", "--type", "topic");
        mqsh().ok("queue", "create", "federated");
        mqsh().ok("bind", "events", "federated", "-k", "eu.#");
        mqsh().ok("federation", "create", "up", "--uri", otherUri(), "--arg", "max-hops=2");
        assertThat(mqsh().ok("federation", "list").out()).contains("unused").doesNotContain(ApiClient.PASSWORD);
        mqsh().ok("policy", "set", "federate", "^events$", "federation-upstream=up");

        eventually(
                () -> assertThat(there.ok("route", "-e", "events", "-k", "eu.x").out())
                        .contains("on to exchange 'events' in virtual host '" + vhost + "'"));
        eventually(() ->
                assertThat(as("monitoring").ok("federation", "list").out()).contains("running"));
        there.run("route", "-e", "events", "-k", "us.x").assertFailed(4);
        assertThat(mqsh().ok("topology", "show").out()).contains("federation upstream 'up' → events");
        assertThat(as("policymaker").ok("topology", "show").out()).contains("federation upstream 'up' → events");
        assertThat(there.ok("topology", "export").out()).doesNotContain("federation: ");
        there.ok("send", "-e", "events", "-k", "eu.x", "linked");
        assertThat(mqsh().ok("receive", "federated", "--timeout", "1m").lines()).containsExactly("linked");

        mqsh().run("policy", "delete", "federate").assertFailed(6, "federation of exchange 'events'");
        mqsh().run("policy", "set", "stronger", "events", "alternate-exchange=x", "--priority", "1")
                .assertFailed(6, "would be lost");
        mqsh().run("federation", "delete", "up").assertFailed(6, "would be lost");
        mqsh().ok("federation", "delete", "up", "--force");
        mqsh().ok("policy", "delete", "federate");
    }

    @Test
    void applyStartsAShovelLastAndKeepsItsPassword() throws IOException {
        mqsh().ok("send", "backlog", "waited", "--create");
        Files.writeString(
                home.resolve("both.yaml"),
                """
                parameters:
                  - {vhost: HERE, component: shovel, name: applied, value: {src-uri: 'amqp:///HERE', src-queue: backlog,
                     dest-uri: 'URI', dest-exchange: intake, reconnect-delay: 1}}
                exchanges: [{vhost: THERE, name: intake, type: fanout}]
                queues: [{vhost: THERE, name: taken}]
                bindings: [{vhost: THERE, source: intake, destination: taken}]
                """.replace("THERE", other).replace("HERE", vhost).replace("URI", otherUri()));
        mqsh().on(rabbit.amqpUrl("/"), api.url()).ok("topology", "apply", "both.yaml");
        assertThat(there.ok("receive", "taken", "--timeout", "1m").lines()).containsExactly("waited");

        Files.writeString(
                home.resolve("open.json"),
                mqsh().ok("topology", "export").out().replace("\"reconnect-delay\": 1", "\"reconnect-delay\": 2"));
        assertThat(mqsh().run("topology", "diff", "open.json")
                        .assertFailed(1, "1 difference")
                        .out())
                .contains("reconnect-delay: 1 -> 2");
        as("monitoring").run("topology", "diff", "open.json").assertFailed(6, "tag policymaker");
        mqsh().ok("topology", "apply", "open.json");

        assertThat(api.call("GET", "parameters/shovel/" + vhost + "/applied", null)
                        .at("/value/dest-uri")
                        .asText())
                .isEqualTo(otherUri());
        mqsh().ok("topology", "diff", "open.json");
    }
}
