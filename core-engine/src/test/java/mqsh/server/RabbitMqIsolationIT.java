package mqsh.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.UUID;
import mqsh.model.Definitions;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.Test;

class RabbitMqIsolationIT extends IsolationContract {
    @Override
    ApiClient api() {
        return RabbitMq.node().api();
    }

    @Override
    String amqpUrl(String vhost) {
        return RabbitMq.node().amqpUrl(vhost);
    }

    @Test
    void aUserExportedFromRabbitMqLogsInToTheEmbeddedBroker() {
        String user = "exported-" + UUID.randomUUID();
        api().putUser(user, "management");
        String exported = api().call("GET", "users/" + user, null).toString();
        api().call("DELETE", "users/" + user, null);
        Definitions file = Definitions.parse(Clients.utf8("{\"users\":[" + exported + "]}"));
        try (EmbeddedBroker broker =
                EmbeddedBroker.builder().definitions(file).notices(notice -> {}).start()) {
            ApiClient embedded = new ApiClient(broker.address(Protocol.HTTP), user, ApiClient.PASSWORD);
            assertThat(embedded.call("GET", "whoami", null).path("name").asText())
                    .isEqualTo(user);
        }
    }
}
