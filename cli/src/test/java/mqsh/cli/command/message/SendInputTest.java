package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import mqsh.cli.support.Json;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SendInputTest extends OnEmbedded {
    private List<String> bodies() {
        return Json.texts(mqsh.ok("dump", "q", "--take").jsonLines(), "body");
    }

    @BeforeEach
    void declare() throws IOException {
        mqsh.ok("queue", "create", "q");
        Files.writeString(home.resolve("a"), "one\ntwo");
        Files.writeString(home.resolve("b"), "three {{seq}}\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void linesSavedByWindowsAreThoseOfTheCleanFile(String charset) {
        byte[] saved =
                "\uFEFF\r\n{{seq}} é€\r\n\r\n \t\r\n\uFEFF {{seq}} b \r\n\r\n".getBytes(Charset.forName(charset));

        Outcome sent = mqsh.withInput(saved).ok("send", "q", "--lines", "--template");

        assertThat(sent.err()).isEqualTo("Sent 2 messages to queue 'q'.\n");
        assertThat(bodies()).containsExactly("1 é€", " 2 b ");
    }

    @Test
    void linesThatEndInACarriageReturnAloneAreNotTakenForOne() {
        mqsh.withInput("a\rb\r").run("send", "q", "--lines").assertFailed(2, "--delimiter '\\r'");

        assertThat(bodies()).isEmpty();
    }

    @Test
    void aDelimiterAltersNothing() {
        mqsh.withInput("\uFEFFa\r\n\n b\n").ok("send", "q", "--delimiter", "\\n");
        mqsh.withInput("x\ny\0z").ok("send", "q", "--delimiter", "\\0");

        assertThat(bodies()).containsExactly("\uFEFFa\r", "", " b", "x\ny", "z");
        mqsh.run("send", "q", "--delimiter", "").assertFailed(2, "empty");
        mqsh.run("send", "q", "--delimiter", "\\q").assertFailed(2, "escapes");
    }

    @Test
    void aLongDelimiterIsFoundWhereverAReadEnds() {
        InputStream trickle = new ByteArrayInputStream("a--€b-€€--€--€---€c--".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                return super.read(into, offset, 1);
            }
        };

        mqsh.withInput(trickle).ok("send", "q", "--delimiter", "-\\x2d€");
        mqsh.withInput("a--€b-€€--€--€---€c--").ok("send", "q", "--delimiter", "--€");

        assertThat(bodies()).containsExactly("a", "b-€€", "", "-", "c--", "a", "b-€€", "", "-", "c--");
    }

    @Test
    void everyFileIsSent() {
        mqsh.ok("send", "q", "-f", "a", "-f", "b");
        assertThat(bodies()).containsExactly("one\ntwo", "three {{seq}}\n");

        mqsh.withInput("0").ok("send", "q", "-f", "-", "-f", "a", "-f", "b", "--lines", "--template");
        assertThat(bodies()).containsExactly("0", "one", "two", "three 4");

        mqsh.ok("send", "q", "-f", "a", "-f", "b", "-n", "2", "--template");
        assertThat(bodies()).containsExactly("one\ntwo", "one\ntwo", "three 3\n", "three 4\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            send q -f a -f typo                        | cannot read typo
            send q -f a -f .                           | folder
            send q -f - -f -                           | only once
            request q -f a -f b                        | --file is given twice
            reply q -f a -f b                          | --file is given twice
            send q x --ttl 1s --ttl 2s                 | --ttl is given twice
            send q x -H a=1 -H a:int=2                 | -H gives 'a' twice
            queue create r --arg x-max-length=1 --arg x-max-length=2 | gives 'x-max-length' twice
            bind amq.topic q -k a --key b              | -key is given twice
            receive q -w true -w false                 | Join them with 'and'
            receive q --selector a --selector b        | --selector is given twice
            -u mem: send q x -u amqp://a:s3cret@localhost:1 | --url is given twice
            --vhost a queue --vhost b list             | --vhost is given twice
            send q x -u ws://localhost:1/ws --http-header Cookie=a --http-header cookie=b | twice
            """)
    void nothingThatIsRepeatedIsDropped(String line, String cause) {
        assertThat(mqsh.run(line.split(" ")).assertFailed(2, cause).err()).doesNotContain("s3cret");

        assertThat(bodies()).isEmpty();
    }

    @Test
    void theSameValueMayBeRepeatedAndEachLineOfAScriptHasItsOwn() {
        assertThat(mqsh.ok("-q", "queue", "create", "r", "-q").err()).isEmpty();
        mqsh.withInput(
                        "-q send q a -q --ttl 1h --ttl 1h\nsend q b --ttl 2h\nsend q c --ttl 3h\nsend q -f a\nsend q -f b")
                .ok("run", "-");

        assertThat(bodies()).containsExactly("a", "b", "c", "one\ntwo", "three {{seq}}\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"title\":\"t\",\"body\":\"b\",\"id\":1}",
                "{\"body\":\"b\",\"headers\":{},\"statusCode\":null}",
                "{\"body\":\"b\",\"properties\":{\"contentType\":\"x\"}}",
                "{\"body\":{\"id\":1}}",
                "{\n  \"title\": \"t\",\n  \"body\": \"b\"\n}",
                "[{\"title\":\"t\",\"body\":\"b\"}]"
            })
    void replayPointsToSendForWhatIsNoDump(String document) {
        mqsh.withInput(document).run("replay", "-", "q").assertFailed(2, "use send");

        assertThat(bodies()).isEmpty();
    }

    @Test
    void replayTakesABareBodyAndTheFieldsOfALaterRelease() {
        mqsh.withInput("{\"body\":\"a\"}\n{\"exchange\":\"\",\"routing_key\":\"q\",\"new\":[1],\"body\":\"b\"}")
                .ok("replay", "-", "q");

        assertThat(bodies()).containsExactly("a", "b");
    }
}
