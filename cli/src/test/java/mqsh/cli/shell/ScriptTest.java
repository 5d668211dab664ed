package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;

class ScriptTest extends OnEmbedded {
    private Outcome run(String script, String... options) throws IOException {
        Files.writeString(home.resolve("t.mqsh"), script);
        return mqsh.run(
                Stream.concat(Stream.of("run", "t.mqsh"), Stream.of(options)).toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsVariablesAndContinuationsAsWindowsSavesThem(String charset) throws IOException {
        String script =
                "\uFEFF#!/usr/bin/env mqsh\nset Q=orders\n\nmqsh send ${Q} \\\n  \"€ ${WHO}\" --create # hi\nreceive $Q";
        Files.write(home.resolve("t.mqsh"), script.replace("\n", "\r\n").getBytes(charset));
        assertThat(mqsh.with("WHO", "a b").ok("./t.mqsh").out()).isEqualTo("€ a b\n");
    }

    @Test
    void refusesTextThatItWouldHaveToAlter() throws IOException {
        Files.write(home.resolve("t.mqsh"), "send q café --create".getBytes(StandardCharsets.ISO_8859_1));
        mqsh.run("run", "t.mqsh").assertFailed(2, "UTF-8");
    }

    @Test
    void stopsAtTheFirstFailureWithItsLineAndStatus() throws IOException {
        assertThat(run("echo 'one\ntwo'\nreceive \\\n nope\necho after")
                        .assertFailed(4, "t.mqsh:3: no queue 'nope'")
                        .lines())
                .containsExactly("one", "two");
        run("\necho ${MISSING}").assertFailed(2, "t.mqsh:2: MISSING is not set");
        run("serve -- sh -c 'exit 9'").assertFailed(9, "t.mqsh:1:");
        run("conect mem:").assertFailed(2, "Did you mean 'connect'?");
        run("run t.mqsh").assertFailed(2, "nested");
        assertThat(run("exit 3\necho after").status()).isEqualTo(3);
    }

    @Test
    void keepsGoingAndReportsEachCommand() throws Exception {
        broker.declareQueue("q");
        Outcome outcome = run("""
                send q '<a> \u0001'
                expect q --where '.body == "b"' --timeout 0
                -u amqp://app:hunter2@127.0.0.1:%d receive q
                echo done
                """.formatted(broker.amqpPort()), "--keep-going", "--junit", "out/report.xml");
        outcome.assertFailed(1, "2 of 4 commands failed");
        assertThat(outcome.err()).contains("t.mqsh:2:", "t.mqsh:3:");
        assertThat(outcome.out()).isEqualTo("done\n");
        Element suite = report("out/report.xml");
        assertThat(List.of(suite.getAttribute("tests"), suite.getAttribute("failures")))
                .containsExactly("4", "2");
        assertThat(suite.getElementsByTagName("failure").item(0).getTextContent())
                .contains("did not match", "<a>");
        assertThat(home.resolve("out/report.xml")).content().doesNotContain("hunter2");
    }

    @Test
    void keepsATokenWithoutItsHeaderNameOutOfTheReport() throws IOException {
        run(
                        "-u ws://127.0.0.1:%d/ws send q x --http-header 'Bearer hunter2'".formatted(broker.amqpPort()),
                        "--junit",
                        "r.xml")
                .assertFailed(2, "--http-header takes NAME=VALUE");
        assertThat(home.resolve("r.xml")).content().contains("--http-header").doesNotContain("hunter2");
    }

    @Test
    void reportsWhatItNeverReachedAsSkipped() throws Exception {
        run("receive nope\necho a\necho b", "--junit", "r.xml").assertFailed(4);
        assertThat(report("r.xml").getElementsByTagName("skipped").getLength()).isEqualTo(2);
    }

    @Test
    void aBackgroundJobIsListeningBeforeTheNextLine() throws IOException {
        assertThat(run("""
                connect mem:
                queue create rpc
                reply rpc pong --background --format 'got {{.body}}'
                request rpc ping
                stop 1
                """).assertOk().lines()).containsExactlyInAnyOrder("got ping", "pong");
        run("subscribe nope --background\necho after").assertFailed(4, "t.mqsh:1:");
        mqsh.run("subscribe", "topic://a", "--background").assertFailed(2, "shell");
    }

    @Test
    void aJobThatFailsLaterFailsTheScript() throws IOException {
        broker.declareQueue("q");
        run("subscribe q --background --timeout 1ms\nwait --queue q --consumers 0")
                .assertFailed(3, "t.mqsh:1:");
    }

    @Test
    void connectionsAreKeptAndRenewed() throws IOException {
        broker.declareQueue("q");
        Outcome outcome =
                run("send q a\nsend q b\nfault drop -o json\nwait\nsend q c").assertOk();
        assertThat(outcome.json().path("dropped").asInt()).isEqualTo(1);
        assertThat(broker.queue("q").counts().ready()).isEqualTo(3);
    }

    private Element report(String file) throws Exception {
        return DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(home.resolve(file).toFile())
                .getDocumentElement();
    }
}
