package mqsh.server.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.entity.Binding;
import mqsh.model.entity.QueueDefinition;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A large listing is made as it is read, and others are served meanwhile. */
class LongAnswersTest {
    private static final List<String> NAMES =
            IntStream.range(0, 20_000).mapToObj(i -> "q" + (100_000 + i)).toList();

    @AutoClose
    private static final EmbeddedBroker BROKER = EmbeddedBroker.start();

    private final ApiClient api = new ApiClient(BROKER.address(Protocol.HTTP), "guest", "guest");

    @BeforeAll
    static void declare() {
        BROKER.run(broker -> {
            VirtualHost vhost = broker.virtualHost("/");
            for (String name : NAMES) {
                vhost.queues().declare(QueueDefinition.durable(name, FieldTable.EMPTY), null);
                vhost.bindings().add(Binding.toQueue("amq.direct", NAMES.get(0), name));
            }
        });
    }

    @Test
    void othersAreServedInTheMiddleOfAListing() throws IOException {
        String last = NAMES.get(NAMES.size() - 1);
        try (Socket reader = new Socket()) {
            reader.setReceiveBufferSize(8 << 10);
            reader.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), BROKER.port(Protocol.HTTP)));
            reader.getOutputStream()
                    .write("GET /api/queues HTTP/1.0\r\nAuthorization: Basic Z3Vlc3Q6Z3Vlc3Q=\r\n\r\n".getBytes(UTF_8));
            assertThat(reader.getInputStream().readNBytes(12)).asString().endsWith("200");

            api.call("POST", "exchanges/%2F/amq.default/publish", """
                    {"routing_key":"%s","properties":{},"payload":"x","payload_encoding":"string"}""".formatted(last));

            String rest = new String(reader.getInputStream().readAllBytes(), UTF_8);
            JsonNode rows = new ObjectMapper().readTree(rest.substring(rest.indexOf("\r\n\r\n")));
            assertThat(rows.findValuesAsText("name")).isEqualTo(NAMES);
            assertThat(rows.get(NAMES.size() - 1).path("messages").asInt())
                    .as("a row made after the publish")
                    .isOne();
        }
    }

    @Test
    void aLaterPageShowsWhatChangedSinceTheFirst() {
        String path = "exchanges?page_size=2&sort_reverse=true&page=";
        List<String> first = api.call("GET", path + 1, null).findValuesAsText("name");
        assertThat(api.call("GET", path + 2, null).findValuesAsText("name")).doesNotContainAnyElementsOf(first);
        api.call("PUT", "exchanges/%2F/last", "{\"type\":\"direct\"}");
        assertThat(api.call("GET", path + 2, null).findValuesAsText("name")).startsWith(first.get(1));
    }

    @Test
    void longAnswersAreWholeAndInOrder() {
        assertThat(api.call("GET", "exchanges/%2F/amq.direct/bindings/source", null)
                        .findValuesAsText("routing_key"))
                .isEqualTo(NAMES);
        JsonNode definitions = api.call("GET", "definitions", null);
        assertThat(definitions.get("queues").findValuesAsText("name")).isEqualTo(NAMES);
        assertThat(definitions.get("bindings")).hasSameSizeAs(NAMES);

        JsonNode page = api.call(
                "GET", "queues?page=2&page_size=3&name=%5Eq10&use_regex=true&sort=name&sort_reverse=true", null);
        assertThat(page.get("items").findValuesAsText("name")).containsExactly("q109996", "q109995", "q109994");
        assertThat(page.path("filtered_count").asInt()).isEqualTo(10_000);
        assertThat(api.request("GET", "queues?page=201", null).status()).isEqualTo(400);
    }
}
