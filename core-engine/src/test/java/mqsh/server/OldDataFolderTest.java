package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A data folder that release 0.1.0 left behind when it was killed. */
class OldDataFolderTest extends BrokerFixture {
    private static final String JOURNAL = "000000000001.journal";

    @Test
    void opensWhole(@TempDir Path folder) throws Exception {
        try (InputStream journal = getClass().getResourceAsStream("data-0.1.0/" + JOURNAL)) {
            Files.copy(journal, folder.resolve(JOURNAL));
        }
        broker = EmbeddedBroker.builder()
                .dataDirectory(folder)
                .clock(InstantSource.fixed(Instant.parse("2027-01-03T00:00:00Z")))
                .notices(notices::add)
                .start();
        ApiClient api = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
        assertThat(api.as("app").call("GET", "vhosts", null).findValuesAsText("name"))
                .containsExactly("shop");
        assertThat(api.call("GET", "vhosts/shop", null).path("description").asText())
                .isEqualTo("the shop");
        assertThat(api.call("GET", "cluster-name", null).path("name").asText()).isEqualTo("fixture");
        assertThat(api.call("GET", "topic-permissions", null).findValuesAsText("write"))
                .containsExactly("^order");
        assertThat(api.call("GET", "queues/shop/orders", null)
                        .path("effective_policy_definition")
                        .toString())
                .contains("dead-letter-exchange", "max-length");
        assertThat(api.call("GET", "queues/shop", null).findValuesAsText("name"))
                .hasSize(17)
                .doesNotContain("gone", "transient");

        try (Connection connection = Clients.connect(broker.amqpUrl("shop"))) {
            channel = connection.createChannel();
            GetResponse delivered = channel.basicGet("orders", true);
            assertThat(delivered.getEnvelope().isRedeliver()).isTrue();
            assertThat(delivered.getProps().getMessageId()).isEqualTo("delivered");
            assertThat(delivered.getProps().getHeaders()).isEqualTo(Map.of("n", 7));
            assertThat(Clients.drain(channel, "orders"))
                    .map(GetResponse::getBody)
                    .containsExactly(utf8("fresh"), new byte[] {0, -1, 10});
            assertThat(channel.basicGet("dead", true).getProps().getHeaders().get("x-first-death-reason"))
                    .hasToString("rejected");
            assertThat(drain("ranked")).containsExactly("5", "3", "1");
            assertThat(channel.basicGet("quorum", true).getProps().getHeaders()).containsEntry("x-delivery-count", 2L);

            channel.basicPublish("events", "wide.x", null, utf8("new"));
            for (int i = 0; i < 12; i++) {
                assertThat(drain("wide" + i)).isEqualTo(i == 3 ? List.of("new") : List.of("shared", "new"));
            }
            assertThat(drain("due")).isEmpty();
            broker.run(
                    running -> running.faults().advanceClock(Duration.ofDays(50).toMillis()));
            assertThat(drain("due")).containsExactly("delayed");
        }
        assertThat(notices).isEmpty();
    }
}
