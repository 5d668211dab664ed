package mqsh.cli.command.listing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Connection;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnVhost;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Selecting, and acting on what is selected, on either AMQP broker. */
abstract class SelectionContract extends OnVhost {
    private List<String> listed(Cli cli, String... arguments) {
        return cli.ok(Stream.concat(Stream.of(arguments), Stream.of("-o", "raw"))
                        .toArray(String[]::new))
                .lines();
    }

    /** Answers yes, but only after something has happened while the question stood. */
    private Cli agreeingAfter(Runnable meanwhile) {
        AtomicBoolean happened = new AtomicBoolean();
        return mqsh.atTerminal().withInput(new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int available() {
                if (!happened.getAndSet(true)) {
                    meanwhile.run();
                }
                return super.available();
            }
        });
    }

    @Test
    void queuesAreSelectedAndSortedByTrueCounts() throws Exception {
        setUp(
                "queue create a.idle",
                "queue create a.quorum --type quorum",
                "queue create b --arg x-message-ttl=1h",
                "queue create c");
        setUp("send a.quorum x -n 3", "send b x -n 10");
        try (Connection application = connect()) {
            application.createChannel().basicConsume("c", (tag, message) -> {}, tag -> {});

            assertThat(listed(mqsh, "queue", "list", "--where", ".messages > 0", "--sort", "-messages"))
                    .containsExactly("b", "a.quorum");
            assertThat(listed(mqsh, "queue", "list", "--where", ".consumers > 0"))
                    .containsExactly("c");
        }
        assertThat(listed(
                        mqsh,
                        "queue",
                        "list",
                        "--pattern",
                        "a.*",
                        "--pattern",
                        "c",
                        "--sort",
                        "-unacked,-name",
                        "--columns",
                        "name,messages"))
                .containsExactly("c\t0", "a.quorum\t3", "a.idle\t0");
        assertThat(mqsh.ok(
                                "queue",
                                "list",
                                "--pattern",
                                "[bc]",
                                "--columns",
                                "name,arguments.x-message-ttl",
                                "-o",
                                "json")
                        .out())
                .isEqualTo("""
                        [{"name":"b","arguments.x-message-ttl":3600000},{"name":"c","arguments.x-message-ttl":null}]
                        """);
        assertThat(mqsh.ok("queue", "list", "--pattern", "idle").err()).contains("Nothing matches", "'*idle*'");
        mqsh.run("queue", "list", "--sort", "mesages").assertFailed(2, "Did you mean 'messages'?");
        mqsh.run("queue", "list", "--columns", "name,").assertFailed(2, "empty field");
    }

    @Test
    void aSelectionReachesIntoEveryVirtualHost() {
        String name = newName();
        String other = newVhost();
        setUp(
                "queue create " + name,
                "queue create " + name + " --type quorum --vhost " + other,
                "send " + name + " x --vhost " + other);
        setUp("exchange create " + name + " --vhost " + other, "bind " + name + " " + name + " --vhost " + other);

        assertThat(listed(
                        mqsh,
                        "queue",
                        "list",
                        "--all-vhosts",
                        "--pattern",
                        name,
                        "--sort",
                        "messages",
                        "--columns",
                        "vhost,messages"))
                .containsExactly(vhost + "\t0", other + "\t1");
        assertThat(mqsh.ok("bindings", "--all-vhosts", "--pattern", name).out()).contains("VHOST", other);
        mqsh.run("queue", "delete", "--all-vhosts", "--pattern", name, "--vhost", other)
                .assertFailed(2, "--all-vhosts");

        mqsh.ok("exchange", "delete", "--all-vhosts", "--pattern", name, "--force");
        assertThat(mqsh.ok("queue", "delete", "--all-vhosts", "--pattern", name, "--force", "-o", "json")
                        .json()
                        .findValuesAsText("vhost"))
                .containsExactlyInAnyOrder(vhost, other);
        assertThat(listed(mqsh, "queue", "list", "--vhost", other)).isEmpty();
        assertThat(listed(mqsh, "exchange", "list", "--vhost", other)).doesNotContain(name);
    }

    @Test
    void nothingChangesBeforeTheOneQuestionIsAnswered() {
        setUp("queue create tmp.a", "queue create tmp.b", "queue create keep", "send tmp.b x -n 2");

        Outcome dry = mqsh.ok("queue", "delete", "--pattern", "tmp.*", "--dry-run", "--force");
        assertThat(dry.out()).containsPattern("tmp.a +0.*\ntmp.b +2");
        assertThat(dry.err()).contains("Would delete 2 queues, with 2 messages");
        mqsh.ok("queue", "purge", "tmp.b", "--dry-run");
        mqsh.run("queue", "delete", "--pattern", "tmp.*").assertFailed(6, "2 queues", "2 messages", "--force");
        mqsh.run("queue", "purge", "tmp.a", "tmp.b").assertFailed(6, "--force");
        mqsh.atTerminal()
                .withInput("n\n")
                .run("queue", "delete", "tmp.a", "tmp.b")
                .assertFailed(6, "nothing was changed");
        mqsh.run("queue", "delete", "--force").assertFailed(2, "--pattern");
        mqsh.run("queue", "delete", "keep", "--pattern", "tmp.*", "--force").assertFailed(2, "not both");
        mqsh.run("queue", "delete", "--pattern", "", "--force").assertFailed(2, "empty");
        mqsh.run("queue", "delete", "--pattern", "^tmp", "--force").assertFailed(4, "matches", "glob");
        mqsh.ok("queue", "delete", "--pattern", "none.*", "--if-exists");
        assertThat(ready("tmp.b")).isEqualTo(2);
        assertThat(queueNames()).hasSize(3);

        assertThat(mqsh.atTerminal()
                        .withInput("y\n")
                        .ok("queue", "delete", "--pattern", "tmp.*")
                        .err())
                .containsSubsequence("tmp.a", "tmp.b", "Delete them?", "Deleted 2 queues")
                .containsOnlyOnce("[y/N]");
        assertThat(queueNames()).containsExactly("keep");
    }

    @Test
    void eachQueueIsCheckedAgainJustBeforeItIsTouched() {
        setUp("queue create a", "queue create b", "queue create c --type quorum");

        Outcome fed = agreeingAfter(() -> setUp("send b x", "send c x")).run("queue", "delete", "--pattern", "*");
        assertThat(fed.assertFailed(6, "2 queues", "Deleted 1 queue").err())
                .contains("queue 'b': it holds 1 message by now", "queue 'c'");
        assertThat(queueNames()).containsExactly("b", "c");

        Outcome grown = agreeingAfter(() -> setUp("send b x")).run("queue", "purge", "--where", ".messages == 1");
        assertThat(grown.assertFailed(6, "Purged 1 message from 1 queue").err()).contains("no longer matches --where");
        assertThat(ready("b")).isEqualTo(2);
    }

    @Test
    void aFailureIsReportedAndTheRestGoOn() throws Exception {
        setUp("queue create a", "queue create z", "send z x", "exchange create e1", "exchange create e2");
        try (Connection application = connect()) {
            application.createChannel().queueDeclare("private", false, true, false, null);

            Outcome purged = mqsh.run("queue", "purge", "missing", "z", "--force", "-o", "json")
                    .assertFailed(4, "Purged 1 message");
            assertThat(purged.json().findValuesAsText("error"))
                    .singleElement()
                    .asString()
                    .contains("no queue 'missing'");
            assertThat(mqsh.run("queue", "delete", "--pattern", "*", "--force")
                            .assertFailed(6, "Deleted 2 queues")
                            .err())
                    .contains("queue 'private'", "exclusive");
            assertThat(queueNames()).containsExactly("private");
        }
        mqsh.run("exchange", "delete", "--pattern", "*").assertFailed(6, "2 exchanges", "--force");
        mqsh.run("exchange", "delete", "e1", "e3", "--force").assertFailed(4, "Deleted 1 exchange");
        assertThat(mqsh.ok("exchange", "delete", "--pattern", "*", "--force").err())
                .contains("Deleted 1 exchange");
    }

    @Test
    void connectionsAreClosedByTheNamesThatTheyGiveThemselves() throws Exception {
        String client = newName();
        Connection first = Clients.factory(amqpUrl(vhost)).newConnection(client + "-1");
        Connection second = Clients.factory(amqpUrl(vhost)).newConnection(client + "-2");
        try (Connection other = connect()) {
            await().atMost(Cli.PATIENCE)
                    .until(() -> listed(mqsh, "connection", "list", "--pattern", client + "-*")
                                    .size()
                            == 2);

            mqsh.run("connection", "close", "--pattern", client + "-*").assertFailed(6, "2 connections", "--force");
            mqsh.run("connection", "close", "--user", client).assertFailed(4, client);
            assertThat(mqsh.ok("connection", "close", "--pattern", client + "-*", "--force", "-o", "json")
                            .json()
                            .path("closed"))
                    .hasSize(2);
            await().atMost(Cli.PATIENCE).until(() -> !first.isOpen() && !second.isOpen());
            assertThat(other.isOpen()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"monitoring", "management"})
    void aUserWhoIsNoAdministratorSelectsAndActsWithinItsPermissions(String tag) {
        setUp("queue create mine", "queue create theirs --type quorum", "send theirs x");
        Cli user = asUser(tag, "^mine$", ".*");

        assertThat(listed(
                        user,
                        "queue",
                        "list",
                        "--all-vhosts",
                        "--pattern",
                        "theirs",
                        "--where",
                        ".messages == 1 and .vhost == \"" + vhost + "\""))
                .containsExactly("theirs");
        assertThat(user.ok("top", "--pattern", "th*", "-o", "json").json().findValuesAsText("name"))
                .containsExactly("theirs");
        assertThat(user.run("queue", "delete", "--pattern", "*", "--force")
                        .assertFailed(6, "Deleted 1 queue")
                        .err())
                .contains("queue 'theirs'", "permissions");
        assertThat(queueNames()).containsExactly("theirs");
    }
}
