package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What each tag may see of a whole node. */
class HealthIT extends OnRabbitMq {
    private Cli as(String tag) {
        String user = tag + "-" + vhost;
        return mqsh().on(
                        rabbit.amqpUrl(vhost).replace("guest:guest", user + ":" + ApiClient.PASSWORD),
                        "http://127.0.0.1:" + rabbit.httpPort());
    }

    @BeforeAll
    void createUsers() {
        for (String tag : List.of("monitoring", "management")) {
            api.putUser(tag + "-" + vhost, tag);
            api.permit(vhost, tag + "-" + vhost, "^$", "^$", "^$");
        }
    }

    @AfterAll
    void deleteUsers() {
        List.of("monitoring", "management").forEach(tag -> api.call("DELETE", "users/" + tag + "-" + vhost, null));
    }

    @Test
    void aMonitoringUserSeesWhatAnAdministratorDoes() {
        for (Cli mqsh : List.of(mqsh(), as("monitoring"))) {
            await().atMost(Cli.PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .untilAsserted(() -> mqsh.ok("check", "--min-nodes", "1", "--listener", "amqp"));
            JsonNode status = mqsh.ok("status", "-o", "json").json();
            assertThat(status.path("version").asText()).startsWith("4.3.");
            assertThat(status.path("nodes")).hasSize(1);
            assertThat(status.path("feature_flags")).isNotEmpty();
            assertThat(status.path("unknown")).isEmpty();
            assertThat(mqsh.ok("nodes").out()).contains("running");
            mqsh.run("check", "--min-certificate-days", "36500").assertFailed(1, "the certificates check", ".pem");
        }
    }

    @Test
    void whatAUserCannotSeeIsNoPass() {
        Cli limited = as("management");
        JsonNode status = limited.ok("status", "-o", "json").json();
        assertThat(status.path("nodes").isNull()).isTrue();
        assertThat(status.at("/unknown/partitions").asText()).contains("tag monitoring");
        assertThat(status.path("totals_complete").asBoolean()).isFalse();

        limited.run("check").assertFailed(6, "--skip nodes,partitions,shovels,federation");
        assertThat(limited.run("check", "-o", "nagios").out()).startsWith("UNKNOWN - ");
        limited.ok("check", "--skip", "nodes,partitions,shovels,federation");
        mqsh().run("check", "--vhost", "absent").assertFailed(6, "the protocol check");
        limited.run("check", "--checks", "alarms", "--max-connections", "100000")
                .assertFailed(6, "own share");
        limited.run("check", "--checks", "alarms", "--all-vhosts", "--max-messages", "9")
                .assertFailed(6, "which virtual hosts");
        as("monitoring")
                .run("check", "--checks", "alarms", "--all-vhosts", "--max-messages", "9")
                .assertFailed(6, "no permissions in");
        as("monitoring").run("check", "--checks", "shovels", "--vhost", "/").assertFailed(6, "virtual host '/'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void aQueueIsJudgedByWhatItHoldsNow(String type) {
        mqsh().ok("queue", "create", type, "--type", type);
        mqsh().ok("send", type, "x", "--count", "3");
        awaitReady(type, 3);

        mqsh().run("check", "--queue", type, "--max-messages", "2").assertFailed(1, "has 3 messages");
        mqsh().ok("check", "--queue", type, "--max-messages", "3");
        if (type.equals("classic")) {
            as("management")
                    .run("check", "--queue", type, "--max-messages", "2")
                    .assertFailed(1, "has 3 messages");
        }
        mqsh().ok("queue", "delete", type, "--force");
    }
}
