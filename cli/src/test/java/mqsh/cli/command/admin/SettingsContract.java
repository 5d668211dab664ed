package mqsh.cli.command.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;

/** {@code api}, limits, topic permissions and the like, the same on RabbitMQ and on the embedded broker. */
interface SettingsContract {
    /** As an administrator, in a virtual host of the test's own. */
    Cli administrator();

    /** A user who exists for the length of the test. */
    String user();

    @Test
    default void apiReadsAndWrites() {
        Cli mqsh = administrator();
        mqsh.ok("api", "put", "/api/queues/{vhost}/a b+€", "{\"durable\": true}");
        mqsh.ok("send", "a b+€", "amqp://app:kept@host");

        assertThat(mqsh.ok("api", "queues/{vhost}/a%20b%2B€?columns=name")
                        .json()
                        .path("name")
                        .asText())
                .isEqualTo("a b+€");
        assertThat(mqsh.withInput("\uFEFF{\"count\": 1, \"ackmode\": \"ack_requeue_true\", \"encoding\": \"auto\"}")
                        .ok("api", "POST", "queues/{vhost}/a b+€/get", "-")
                        .out())
                .contains("app:kept@host");
        await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .until(() -> mqsh.ok("queue", "show", "a b+€", "-o", "json")
                                .json()
                                .path("messages_ready")
                                .asInt()
                        == 1);
        mqsh.run("api", "DELETE", "queues/{vhost}/a b+€").assertFailed(6, "1 message", "--force");
        mqsh.run("api", "DELETE", "queues/{vhost}/a b+€/contents").assertFailed(6, "--force");
        mqsh.run("api", "DELETE", "vhosts/{vhost}").assertFailed(6, "--force");
        mqsh.ok("api", "DELETE", "queues/{vhost}/a b+€", "--force");
        mqsh.run("api", "queues/{vhost}/a b+€").assertFailed(4);
        mqsh.run("api", "health/checks/port-listener/1").assertFailed(1, "listener");
    }

    @Test
    default void apiRefusesWhatItCannotMean() {
        Cli mqsh = administrator();
        mqsh.run("api", "../metrics").assertFailed(2, "under /api/");
        mqsh.run("api", "queues/%2e%2e/x").assertFailed(2, "under /api/");
        mqsh.run("api", "DELETE", "queues///orders").assertFailed(2, "%2F");
        mqsh.run("api", "vhosts/x", "{}").assertFailed(2, "GET takes no body");
        mqsh.run("api", "PATCH", "overview").assertFailed(2, "METHOD");
        assertThat(mqsh.run("api", "PUT", "users/x", "{password: s3cret}")
                        .assertFailed(2, "not JSON")
                        .err())
                .doesNotContain("s3cret");
    }

    @Test
    default void apiHidesHashesAndRespectsAReadOnlyContext() {
        Cli mqsh = administrator();
        Outcome hidden = mqsh.ok("api", "users/" + user());
        assertThat(hidden.json().has("password_hash")).isFalse();
        assertThat(hidden.err()).contains("--secrets");
        assertThat(mqsh.ok("api", "users/" + user(), "--secrets")
                        .json()
                        .path("password_hash")
                        .asText())
                .isNotEmpty();

        mqsh.ok(
                "context",
                "add",
                user(),
                mqsh.variables().get("MQSH_URL"),
                "--api",
                mqsh.variables().get("MQSH_API"),
                "--read-only");
        mqsh.ok("--context", user(), "api", "overview");
        for (String line : List.of(
                "PUT queues/{vhost}/q",
                "post queues/{vhost}/q/get",
                "DELETE queues/{vhost}/q --force",
                "aliveness-test/{vhost}",
                "GET /api/%61liveness-test/{vhost}")) {
            mqsh.run(("--context " + user() + " api " + line).split(" ")).assertFailed(6, "read-only");
        }
    }

    @Test
    default void limitsAreSetListedAndLifted() {
        Cli mqsh = administrator();
        mqsh.ok("limit", "set", "max-queues", "0");
        mqsh.ok("limit", "set", "max-channels", "-1", "--user", user());
        mqsh.run("queue", "create", "one-too-many").assertFailed(6, "limit");
        assertThat(mqsh.ok("limit", "list", "--pattern", "max-queues", "--columns", "value", "-o", "raw")
                        .lines())
                .containsExactly("0");
        assertThat(mqsh.ok("limit", "list", "--user", user(), "--columns", "name,value,used", "-o", "raw")
                        .lines())
                .containsExactly("max-channels\t-1\t0");
        assertThat(mqsh.ok("topology", "export").out()).contains("max-queues");

        mqsh.ok("limit", "delete", "max-queues");
        mqsh.run("limit", "delete", "max-queues").assertFailed(4, "has no max-queues");
        mqsh.run("limit", "set", "max-channels", "1").assertFailed(2, "a virtual host has the limits");
        mqsh.run("limit", "set", "max-channels", "1", "--user", "absent").assertFailed(4, "no user");
        mqsh.ok("queue", "create", "one-too-many");
    }

    @Test
    default void aTopicPermissionGoesWithoutTheUsersOthers() {
        Cli mqsh = administrator();
        mqsh.ok("exchange", "create", "events", "--type", "topic");
        mqsh.ok("topic-permission", "set", user(), "amq.topic", "--write", "^a");
        mqsh.ok("topic-permission", "set", user(), "amq.topic", "--read", "^b");
        mqsh.ok("topic-permission", "set", user(), "events", "--write", "^c");
        mqsh.run("topic-permission", "set", user(), "amq.direct", "--write", "^c")
                .assertFailed(6, "limit nothing");
        mqsh.ok("topic-permission", "delete", user(), "events");

        assertThat(mqsh.ok("topic-permission", "list", "--columns", "exchange,write,read", "-o", "raw")
                        .lines())
                .containsExactly("amq.topic\t^a\t^b");
        mqsh.run("topic-permission", "delete", user(), "events").assertFailed(4, "no topic permissions");
    }

    @Test
    default void aPatchKeepsTheRestOfAPolicy() {
        Cli mqsh = administrator();
        mqsh.ok("policy", "set", "caps", "^capped", "max-length=9", "expires=1h", "--priority", "3", "--operator");
        mqsh.ok("send", "capped", "x", "--create", "--count", "3");

        mqsh.run("policy", "patch", "caps", "max-length=1", "--operator").assertFailed(6, "3 messages");
        mqsh.run("policy", "patch", "caps", "--remove", "expire", "--operator").assertFailed(4, "'expires'");
        mqsh.ok("policy", "patch", "caps", "max-length=20", "--remove", "expires", "--operator");

        JsonNode policy =
                mqsh.ok("policy", "show", "caps", "--operator", "-o", "json").json();
        assertThat(policy.path("definition")).hasToString("{\"max-length\":20}");
        assertThat(policy.path("priority").asInt()).isEqualTo(3);
    }

    @Test
    default void aProtectedVirtualHostStaysSoThroughAnUpdate() {
        Cli mqsh = administrator();
        String vhost = "of-" + user();
        mqsh.ok("vhost", "create", vhost, "--protected");
        mqsh.ok("vhost", "update", vhost, "--description", "kept");
        mqsh.run("vhost", "delete", vhost, "--force").assertFailed(6, "protected");
        mqsh.ok("vhost", "update", vhost, "--no-protected");
        mqsh.ok("vhost", "delete", vhost);
    }

    @Test
    default void featuresAreListed() {
        Cli mqsh = administrator();
        assertThat(mqsh.ok("feature", "list", "-o", "raw").lines()).contains("quorum_queue");
        assertThat(mqsh.ok("feature", "list", "--deprecated", "-o", "raw").lines())
                .contains("transient_nonexcl_queues");
        assertThat(mqsh.ok("feature", "enable", "quorum_queue").err()).contains("already");
        mqsh.run("feature", "enable", "quorum_queues").assertFailed(4, "Did you mean 'quorum_queue'?");
        mqsh.ok("queue", "rebalance");
    }
}
