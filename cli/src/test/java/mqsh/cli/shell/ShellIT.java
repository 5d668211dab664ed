package mqsh.cli.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnEmbedded;
import mqsh.junit.QueueProbe;
import org.junit.jupiter.api.Test;

class ShellIT extends OnEmbedded {
    private String prompt(String jobs) {
        return "mqsh amqp://guest@127.0.0.1:" + broker.amqpPort() + "/%2F" + jobs + ">";
    }

    @Test
    void completesHintsAndColours() {
        broker.declareQueue("big orders");
        broker.declareExchange("events", "topic");
        mqsh.ok("context", "add", "staging", "mem:", "--read-only");
        try (Pane shell = new Pane(mqsh, "mqsh")) {
            shell.endsWith(prompt(""));
            shell.type("queue \t").shows("Create a durable queue").press("C-u");
            shell.type("sen\t").endsWith("send [DEST] [BODY]");
            shell.type("b\t").endsWith("send big\\ orders [BODY]");
            shell.type("--prio\t").endsWith("--priority N");
            assertThat(shell.colours()).contains("\033[1msend", "\033[36m--priority");
            shell.enter("1 'one").endsWith("\n>").enter("two'").endsWith(prompt(""));
            assertThat(broker.queue("big orders").expect().text()).isEqualTo("one\ntwo");
            shell.type("exchange show ev\t")
                    .endsWith("exchange show events")
                    .press("C-c")
                    .endsWith(prompt(""));
            shell.enter("connect sta\t").endsWith("mqsh staging (read-only)>");
            shell.press("C-d").endsWith("ended with 0");
        }
    }

    @Test
    void listensInTheBackgroundAndSurvivesCtrlC() {
        QueueProbe orders = broker.declareQueue("orders");
        try (Pane shell = new Pane(mqsh, "mqsh")) {
            shell.endsWith(prompt("")).enter("subscribe orders --background").endsWith(prompt(" [1 job]"));
            shell.type("echo half-typed").endsWith("half-typed");
            broker.send("orders", "meanwhile");
            shell.endsWith("meanwhile\n" + prompt(" [1 job]") + " echo half-typed");
            shell.press("C-u").enter("jobs").shows("1  subscribe orders");

            shell.enter("subscribe topic://news")
                    .shows("Listening to topic")
                    .press("C-c")
                    .endsWith(prompt(" [1 job]"));
            assertThat(orders.counts().consumers()).isEqualTo(1);
            shell.enter("stop 1").endsWith(prompt(""));
            assertThat(orders.counts().consumers()).isZero();

            broker.faults().dropConnections();
            shell.enter("send orders again");
            orders.within(Cli.PATIENCE).awaitMessages(1);
            shell.endsWith(prompt(""))
                    .enter("queue purge orders")
                    .endsWith("[y/N]")
                    .enter("y");
            orders.within(Cli.PATIENCE).awaitEmpty();
            shell.endsWith(prompt("")).enter("exit 3").endsWith("ended with 3");
        }
    }

    @Test
    void theHistoryLastsAndHoldsNoPassword() throws IOException {
        try (Pane shell = new Pane(mqsh, "mqsh; echo again; mqsh")) {
            shell.endsWith(prompt("")).enter("connect amqp://guest:hunter2@127.0.0.1:" + broker.amqpPort());
            shell.shows("refused the login")
                    .endsWith(prompt(""))
                    .press("C-d")
                    .shows("again")
                    .endsWith(prompt(""));
            shell.press("Up").endsWith("guest:${PASSWORD}@127.0.0.1:" + broker.amqpPort());
        }
        Path history = home.resolve("history");
        assertThat(history).content().contains("connect").doesNotContain("hunter2");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
                .isEqualTo("rw-------");
    }
}
