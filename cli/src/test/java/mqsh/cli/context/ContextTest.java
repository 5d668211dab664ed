package mqsh.cli.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.support.Environment;
import mqsh.cli.support.PrivateFiles;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Outcome;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContextTest extends OnEmbedded {
    private static final String PASSWORD = "p@ss w/rd%";

    private Cli plain;
    private String url;
    private Path file;

    @BeforeEach
    void addUser() {
        broker.embedded().run(inside -> {
            inside.users().put(User.administrator("app", PASSWORD));
            inside.users().permit(Permission.full("app", "/"));
        });
        plain = Cli.in(home);
        url = "amqp://app@127.0.0.1:" + broker.amqpPort();
        file = home.resolve("contexts.json");
    }

    @Test
    void takesThePasswordFromAVariableAFileOrACommand() throws IOException {
        Files.writeString(home.resolve("secret"), "\uFEFF" + PASSWORD + "\r\n");
        plain.ok("context", "add", "a", url, "--password-env", "PW");
        plain.ok("context", "add", "b", "--url", url, "--password-file", "secret");
        plain.ok("context", "add", "c", url, "--password-command", "echo asked >>log; cat secret");

        plain.with("PW", PASSWORD).ok("--context", "a", "wait");
        plain.run("--context", "a", "wait").assertFailed(2, "context 'a'", "PW");
        plain.with("MQSH_CONTEXT", "b").ok("wait");
        plain.ok("context", "use", "c");
        plain.ok("context", "show");
        plain.withInput("wait\nwait").ok("run", "-");
        assertThat(home.resolve("log")).hasContent("asked");
        assertThat(file).content().doesNotContain(PASSWORD);
    }

    @Test
    void localMeansTheLocalBrokerUnlessAContextHasThatName() {
        Environment environment = new Environment(Map.of("MQSH_HOME", home.toString()), home);
        SavedContexts contexts = new SavedContexts(false);
        plain.ok("context", "add", "prod", url);
        plain.ok("context", "use", "prod");
        assertThat(contexts.named("local", environment).url()).isEqualTo(BrokerUrl.LOCAL);

        plain.ok("context", "add", "local", url);
        assertThat(contexts.named("local", environment).url().scheme()).isEqualTo("amqp");
    }

    @Test
    void keepsAPasswordInAUrlToItsOwner() throws IOException {
        Outcome added = plain.ok("context", "add", "a", "amqp://u:hunter2@mq", "--api", "http://u:hunter2@mq:1");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(added.err()
                        + plain.ok("context", "list", "-o", "json").out()
                        + plain.ok("context", "show", "a").out())
                .contains("amqp://u@mq")
                .doesNotContain("hunter2");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw-rw-"));
        plain.run("context", "list").assertFailed(6, "chmod 600");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "send q x",
                "receive q",
                "subscribe q",
                "expect q",
                "dump q --take",
                "move q r",
                "queue purge q --force",
                "queue delete q --force",
                "queue create r",
                "bind amq.topic q",
                "fault drop",
                "dead-letters retry q",
                "vhost create v",
                "connect x"
            })
    void readOnlyRefusesWhatWritesOrConsumes(String line) {
        broker.declareQueue("q");
        broker.send("q", "kept");
        plain.ok("context", "add", "x", broker.amqpUrl(), "--api", broker.apiUrl(), "--read-only");
        plain.withInput(line + "\npeek q\nsend q y")
                .run("--context", "x", "run", "-")
                .assertFailed(6, line.startsWith("connect") ? "stdin:3" : "stdin:1", "read-only");
        assertThat(broker.queue("q").counts().ready()).isEqualTo(1);
    }

    @Test
    void addsSelectsAndRemoves() {
        plain.ok("context", "add", "staging", "mem:");
        plain.run("context", "add", "staging", "mem:").assertFailed(6, "--force");
        plain.run("context", "add", "other", "amqq://mq").assertFailed(2, "scheme");
        plain.run("context", "use", "stagign").assertFailed(2, "Did you mean 'staging'?");
        assertThat(mqsh.ok("context", "use", "staging").err()).contains("MQSH_URL is set");
        assertThat(plain.ok("context", "list", "-o", "json")
                        .json()
                        .at("/0/selected")
                        .asBoolean())
                .isTrue();
        plain.ok("context", "remove", "staging");
        plain.run("context", "show").assertFailed(2, "no context is in use");
    }

    @Test
    void aContextAddedInAShellTakesNothingOfTheShellsBroker() {
        plain.withInput("context add other amqp://mq").ok("-u", broker.amqpUrl(), "--api", broker.apiUrl(), "run", "-");
        assertThat(plain.ok("context", "show", "other", "-o", "json").json().has("api"))
                .isFalse();
    }

    @Test
    void addsAtTheSameTimeLoseNone() {
        Stream.of("a", "b", "c", "d")
                .map(name -> plain.start("context", "add", name, "mem:"))
                .toList()
                .forEach(adding -> adding.finish().assertOk());
        assertThat(plain.ok("context", "list", "-o", "raw").lines()).containsExactly("a", "b", "c", "d");
    }

    @Test
    void readsFormatOneAndLeavesAloneWhatItCannotRead() throws IOException {
        String first =
                "{\"version\": 1, \"selected\": \"a\", \"contexts\": {\"a\": {\"url\": \"mem:\", \"read_only\": true}}}";
        PrivateFiles.replace(file, first);
        plain.run("send", "q", "x").assertFailed(6, "read-only");
        for (String other :
                List.of(first.replace("1", "2"), first.replace("read_only", "read-only"), "{\"a\": hunter2")) {
            PrivateFiles.replace(file, other);
            assertThat(plain.run("context", "add", "b", "mem:")
                            .assertFailed(2, "contexts.json")
                            .err())
                    .doesNotContain("hunter2");
            plain.run("send", "q", "x").assertFailed(2);
            assertThat(file).hasContent(other);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-u mem:", "--context old", "--vhost elsewhere"})
    void aShellFollowsUseHoweverItsBrokerWasChosen(String options) {
        plain.ok("context", "add", "old", "mem:");
        plain.ok("context", "add", "other", broker.amqpUrl(), "--api", broker.apiUrl());
        String script = "context use other\nsend q a --create\nconnect mem:\ncontext use other\nsend q b";

        Outcome outcome = plain.on("mem:")
                .withInput(script)
                .ok((options + " run -").strip().split(" "));

        assertThat(outcome.err()).doesNotContain("wins over");
        assertThat(mqsh.ok("peek", "q").lines()).containsExactly("a", "b");
    }
}
