package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The files in {@code saved} are what rabbitmqadmin 1 and 2 printed for the five {@link #BODIES} on RabbitMQ 4.3. */
class OtherToolsFilesTest extends OnEmbedded {
    private static final Path SAVED =
            Path.of("src/test/resources/mqsh/cli/command/message/saved").toAbsolutePath();
    private static final List<String> BODIES =
            List.of("{\"id\":1}", "/wA=", " a | b │ 日本\n\n\tc\t1\tstring\t\n", "", "spaces  ");

    private static final String RABTAP = """
            {
              "Headers": {"n": 3, "x-death": [{"queue": "a", "time": "2030-01-01T01:00:00+01:00"}]},
              "ContentType": "text/plain", "ContentEncoding": "", "DeliveryMode": 2, "Priority": 0, "CorrelationID": "c",
              "Timestamp": "0001-01-01T00:00:00Z", "DeliveryTag": 1, "Exchange": "", "RoutingKey": "saved",
              "XRabtapReceivedTimestamp": "2030-01-01T00:00:0%s.123456789+02:00",
              "Body": "%s"
            }
            """;

    @BeforeEach
    void createTheQueue() {
        mqsh.ok("queue", "create", "saved");
    }

    private List<JsonNode> arrived() {
        return mqsh.ok("dump", "saved", "--take").jsonLines();
    }

    private static List<String> bodies(List<JsonNode> messages) {
        return messages.stream()
                .map(one -> one.path(one.has("body") ? "body" : "body_base64").asText())
                .toList();
    }

    @Test
    void everyFormatOfRabbitmqadminGivesTheSameBodies() throws IOException {
        for (String name : List.of(
                "v1-raw_json",
                "v1-pretty_json",
                "v1-table",
                "v1-tsv",
                "v1-kvp",
                "v1-long",
                "v1-table-deep",
                "v1-tsv-deep",
                "v1-kvp-deep",
                "v1-long-deep",
                "v2-modern",
                "v2-ascii",
                "v2-psql",
                "v2-borderless")) {
            String text = Files.readString(SAVED.resolve(name + ".txt"));
            for (byte[] file : List.of(
                    text.getBytes(UTF_8),
                    ("\uFEFF\n" + text + "\n").replace("\n", "\r\n").getBytes(UTF_16LE))) {
                Outcome outcome = mqsh.withInput(file).run("replay", "-");
                assertThat(outcome.err())
                        .as(name)
                        .containsOnlyOnce("has already lost")
                        .contains("Sent 5 messages.");
                outcome.assertOk();

                List<JsonNode> messages = arrived();
                assertThat(bodies(messages)).as(name).isEqualTo(BODIES);
                JsonNode first = messages.get(0);
                assertThat(first.at("/properties/delivery_mode").asInt()).isEqualTo(2);
                if (!outcome.err().contains("all properties")) {
                    assertThat(first.at("/properties/correlation_id").asText())
                            .as(name)
                            .isEqualTo("007");
                    assertThat(first.path("headers").toString())
                            .as(name)
                            .isEqualTo("{\"n\":3,\"raw\":\"/wA=\",\"s\":\"a | b\"}");
                    assertThat(first.path("header_types").toString()).isEqualTo("{\"raw\":\"bytes\"}");
                }
            }
        }
    }

    @Test
    void whatCannotBeRestoredIsNotSent() throws IOException {
        String table = Files.readString(SAVED.resolve("v2-modern.txt"));
        String answer = Files.readString(SAVED.resolve("v1-raw_json.txt"));

        mqsh.run("replay", SAVED.resolve("v2-non-interactive.txt").toString()).assertFailed(2, "--non-interactive");
        mqsh.withInput(answer.replace("\"payload_bytes\":8", "\"payload_bytes\":80"))
                .run("replay", "-", "--force")
                .assertFailed(2, "message 1", "cut short");
        mqsh.withInput(table.replace("│ 8  ", "│ 9  ")).run("replay", "-").assertFailed(2, "message 1", "--force");
        mqsh.withInput("[{\"payload\": \"an order\", \"id\": 1}]")
                .run("replay", "-", "saved")
                .assertFailed(2, "send");
        for (String name : List.of("v1-table.txt", "v2-modern.txt")) {
            List<String> top = Files.readAllLines(SAVED.resolve(name)).subList(0, 4);
            mqsh.withInput(String.join("\n", top)).run("replay", "-").assertFailed(2, "breaks off");
        }
        mqsh.withInput("+---------------+ x\n| a |\n").run("replay", "-").assertFailed(2, "breaks off");
        assertThat(arrived()).isEmpty();
    }

    @Test
    void aFileThatIsCutAnywhereNeverGivesAShortBody() throws IOException {
        for (String name : List.of("v1-raw_json", "v1-table", "v1-tsv", "v1-long", "v2-modern")) {
            String text = Files.readString(SAVED.resolve(name + ".txt"));
            for (int part = 1; part < 9; part++) {
                int end = text.length() * part / 9;
                Files.writeString(home.resolve("cut"), text.substring(0, end));

                int status = mqsh.run("replay", "cut").status();

                List<String> sent = bodies(arrived());
                assertThat(sent).as(name + " at " + end).isEqualTo(BODIES.subList(0, sent.size()));
                assertThat(status).isIn(0, 2);
            }
        }
    }

    /** The tool may have taken them from their queue. */
    @Test
    void allOfAPipedAnswerIsSavedWhenItCannotBeSent() throws IOException {
        String one =
                "{\"routing_key\":\"later\",\"payload\":\"" + "x".repeat(1000) + "\",\"payload_encoding\":\"string\"}";
        String table = Files.readString(SAVED.resolve("v2-non-interactive.txt"));

        Outcome unroutable = mqsh.withInput("[" + String.join(",", Collections.nCopies(2000, one)) + "]")
                .run("replay", "-");
        Outcome unreadable = mqsh.withInput(table).run("replay", "-");

        mqsh.ok("replay", savedBy(unroutable).toString(), "saved");
        assertThat(arrived()).hasSize(2000);
        assertThat(savedBy(unreadable)).content(UTF_8).startsWith(table);

        Outcome mistyped = mqsh.withInput("[" + one + "]").run("replay", "-", "savd");
        assertThat(savedBy(mistyped.assertFailed(4, "savd"))).hasContent("[" + one + "]");
        mqsh.withInput("\"queue\":\"saved\",\"body\":\"after a failed replay\"}\n")
                .ok("replay", "-");
    }

    private static Path savedBy(Outcome failed) {
        Matcher file = Pattern.compile("saved in (\\S+\\.jsonl)").matcher(failed.err());
        assertThat(file.find()).as(failed.err()).isTrue();
        return Path.of(file.group(1));
    }

    @Test
    void rabtapsStreamIsReadIndentedOrNot() {
        String indented = RABTAP.formatted(1, "YQ==") + RABTAP.formatted(2, "Yg==");

        for (String stream : List.of(indented, indented.replaceAll("\n +|\n(?=})", ""))) {
            assertThat(mqsh.withInput(stream).ok("replay", "-").err()).containsOnlyOnce("header types");

            List<JsonNode> messages = arrived();
            assertThat(bodies(messages)).containsExactly("a", "b");
            assertThat(messages.get(0).path("properties").toString())
                    .isEqualTo("{\"content_type\":\"text/plain\",\"delivery_mode\":2,\"correlation_id\":\"c\"}");
            assertThat(messages.get(0).toString()).contains("\"time\":1893456000", "\"time\":\"timestamp\"");
        }
    }

    @Test
    void rabtapsFolderIsReadInTheOrderOfArrival() throws IOException {
        Path folder = Files.createDirectory(home.resolve("tap"));
        mqsh.run("replay", "tap").assertFailed(2, "rabtap-*.json");
        Files.writeString(folder.resolve("rabtap-1.json"), RABTAP.formatted(3, "Yw=="));
        Files.writeString(folder.resolve("rabtap-2.json"), RABTAP.formatted(1, ""));
        Files.write(folder.resolve("rabtap-2.dat"), new byte[] {-1, 0});
        Files.writeString(folder.resolve("rabtap-3.json"), RABTAP.formatted(2, ""));
        mqsh.run("replay", "tap").assertFailed(2, "rabtap-3.dat, is missing");
        Files.writeString(folder.resolve("rabtap-3.dat"), "b");

        mqsh.ok("replay", "tap");
        mqsh.ok("replay", "tap", "--from-line", "3");
        mqsh.ok("replay", "tap/rabtap-3.json");

        assertThat(bodies(arrived())).containsExactly("/wA=", "b", "c", "c", "b");
    }
}
