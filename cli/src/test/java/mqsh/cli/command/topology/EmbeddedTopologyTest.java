package mqsh.cli.command.topology;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class EmbeddedTopologyTest extends LiveTopologyContract {
    private static EmbeddedBroker broker;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void theLoginInUseIsChangedLastAndOtherUsersArePruned() {
        try (EmbeddedBroker own = EmbeddedBroker.start()) {
            String url = "http://127.0.0.1:" + own.port(Protocol.HTTP);
            new ApiClient(url, "guest", "guest").call("PUT", "users/old", "{\"password\": \"x\", \"tags\": \"\"}");
            String file = "users: [{name: guest, password: changed, tags: administrator}]\nqueues: [{name: q}]";

            Outcome applied = Cli.in(home)
                    .on(own.amqpUrl(), own.apiUrl())
                    .withInput(file)
                    .ok("topology", "apply", "-", "--users", "--prune");

            assertThat(applied.err()).contains("the login in use");
            JsonNode definitions = new ApiClient(url, "guest", "changed").call("GET", "definitions", null);
            assertThat(definitions.path("users").findValuesAsText("name")).containsExactly("guest");
            assertThat(definitions.path("permissions")).hasSize(1);
            assertThat(definitions.path("queues")).hasSize(1);
        }
    }

    @Override
    ApiClient api() {
        return new ApiClient("http://127.0.0.1:" + broker.port(Protocol.HTTP), "guest", "guest");
    }

    @Override
    String amqpUrl(String vhost) {
        return broker.amqpUrl(vhost);
    }
}
