package mqsh.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPOutputStream;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.testing.Cli;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.server.page.BodyReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageBodyReaderTest {
    private static final Path PROTO =
            Path.of("src/test/resources/mqsh/cli/format/body/order.desc").toAbsolutePath();
    private static final BodyReader PLAIN = new PageBodyReader(null);
    private static final BodyReader WITH_SCHEMA = new PageBodyReader(BodyCodec.ofSchema(PROTO, "Item"));

    private static Message message(byte[] body, String type) {
        MessageProperties none = MessageProperties.NONE;
        return new Message("", "q", type == null ? none : none.with(Property.CONTENT_TYPE, FieldValue.of(type)), body);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/msgpack        | 81a26964cf112210f47de98115   | {"id":1234567890123456789} | MessagePack
            application/cbor           | bf6269641b112210f47de98115ff | {"id":1234567890123456789} | CBOR
            text/plain; charset=latin1 | 636166e9                     | café                       | ISO-8859-1
            text/plain                 | 6869                         | hi                         | ''
                                       | 6869                         | hi                         | ''
                                       | 7b2261223a317d               | {"a":1}                    | ''
            """)
    void aSchemaLeavesOtherFormatsAlone(String type, String hex, String text, String remarks) {
        for (BodyReader reader : new BodyReader[] {PLAIN, WITH_SCHEMA}) {
            BodyReader.Decoded body = reader.read(message(HexFormat.of().parseHex(hex), type));
            assertThat(body.text()).isEqualToIgnoringWhitespace(text);
            assertThat(String.join(", ", body.remarks())).isEqualTo(remarks);
        }
    }

    @Test
    void protobufNeedsTheSchemaAndWhatDoesNotFitItIsShownAsItIs() {
        byte[] item = HexFormat.of().parseHex("0a0161109601");
        assertThat(PLAIN.read(message(item, "application/x-protobuf")).remarks())
                .containsExactly("Protobuf, which needs --schema");
        assertThat(WITH_SCHEMA.read(message(item, null)).text())
                .isEqualToIgnoringWhitespace("{\"sku\":\"a\",\"qty\":150}");

        BodyReader.Decoded other = WITH_SCHEMA.read(message(new byte[] {-1, -1}, null));
        assertThat(other.text()).isNull();
        assertThat(other.content()).containsExactly(-1, -1);
        assertThat(other.remarks().get(0)).contains("does not decode");
    }

    @Test
    void aSmallBodyCannotGrowWithoutBounds() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write(new byte[5 << 20]);
        }
        assertThat(WITH_SCHEMA
                        .read(message(packed.toByteArray(), null))
                        .remarks()
                        .get(0))
                .startsWith("unpacks to more than");
    }

    @Test
    void theCommandsBrokersGiveThePageThisReader(@TempDir Path home) throws Exception {
        try (EmbeddedBroker broker = BrokerBuilders.create().start()) {
            Cli.in(home).on(broker.amqpUrl()).ok("--api", broker.apiUrl(), "send", "q", "{\"id\":1}", "--create");
            HttpRequest browse = HttpRequest.newBuilder(
                            URI.create(broker.address(Protocol.HTTP) + "/page/browse?queue=q&page=0"))
                    .POST(HttpRequest.BodyPublishers.noBody())
                    .build();
            JsonNode answer = new ObjectMapper()
                    .readTree(HttpClient.newHttpClient()
                            .send(browse, HttpResponse.BodyHandlers.ofString())
                            .body());
            assertThat(answer.at("/messages/0/decoded/text").asText()).isEqualTo("{\n  \"id\": 1\n}");
        }
    }

    @Test
    void serveRefusesASchemaThatItCannotUse(@TempDir Path home) {
        Cli cli = Cli.in(home);
        assertThat(cli.run("serve", "--schema", PROTO.toString(), "--schema-type", "Nothing", "--", "true")
                        .err())
                .contains("has no type 'Nothing'");
        assertThat(cli.run("serve", "--schema-type", "Item", "--", "true").err())
                .contains("needs --schema");
    }
}
