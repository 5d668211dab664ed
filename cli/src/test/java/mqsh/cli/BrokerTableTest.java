package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.testing.ActiveMqServlets;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.HangingUp;
import mqsh.cli.testing.IgniteCluster;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every cell of the table in docs/brokers.md. */
class BrokerTableTest {
    private static final Path PAGE = Path.of("../docs/brokers.md");
    private static final Set<String> WAITING = Set.of("receive", "subscribe", "expect", "request", "reply", "tap");
    private static final AtomicInteger NAMES = new AtomicInteger();

    @TempDir
    static Path home;

    /**
     * One kind of broker.
     *
     * @param admin makes its queues; null where there are none to make
     * @param works the exit codes of a command that it has
     */
    private record Column(Cli mqsh, Cli admin, Set<Integer> works) {
        Column(Cli mqsh, Cli admin) {
            this(mqsh, admin, Set.of(0, 3));
        }
    }

    @Test
    void everyCommandIsOnThePage() throws IOException {
        String page = Files.readString(PAGE);
        assertThat(new Commands().names()).allSatisfy(name -> assertThat(page).containsPattern("`" + name + "[ `]"));
    }

    @Test
    void everyCellIsTrue() throws Exception {
        List<String> table = Files.readAllLines(PAGE).stream()
                .dropWhile(line -> !line.startsWith("| Command"))
                .takeWhile(line -> line.startsWith("|"))
                .toList();
        List<String> rows = table.subList(2, table.size());
        try (EmbeddedBroker embedded = EmbeddedBroker.start();
                EmbeddedArtemis forAmqp1 = EmbeddedArtemis.start("");
                HangingUp queueManager = new HangingUp(new ServerSocket())) {
            Map<String, Column> columns = columns(embedded, ActiveMqServlets.shared(), queueManager);
            Cli own = Cli.in(home).on(forAmqp1.url());
            columns.put("AMQP 1.0", new Column(own.on(forAmqp1.url().replace("artemis:", "amqp1:")), own));
            List<String> headings = cells(table.get(0)).stream().skip(1).toList();
            assertThat(headings).containsExactlyInAnyOrderElementsOf(columns.keySet());
            List<BlockingCall<List<String>>> found = headings.stream()
                    .map(heading -> BlockingCall.start(() -> rows.stream()
                            .map(row -> cell(columns.get(heading), cells(row).get(0)))
                            .toList()))
                    .toList();
            List<String> actual = new ArrayList<>(
                    rows.stream().map(row -> "| " + cells(row).get(0) + " |").toList());
            for (BlockingCall<List<String>> column : found) {
                Iterator<String> cells =
                        column.get(Cli.PATIENCE.multipliedBy(2)).iterator();
                actual.replaceAll(row -> row + " " + cells.next() + " |");
            }
            assertThat(String.join("\n", rows)).isEqualTo(String.join("\n", actual));
        }
    }

    private static Map<String, Column> columns(
            EmbeddedBroker embedded, EmbeddedActiveMq activeMq, HangingUp queueManager) throws IOException {
        ClientJars.install(home, ClientJars.IBM + "|" + ClientJars.QPID);
        Files.writeString(home.resolve("FILE"), "{\"body\": \"x\"}\n");
        Files.writeString(home.resolve("qpid.properties"), """
                java.naming.factory.initial = org.apache.qpid.jms.jndi.JmsInitialContextFactory
                connectionfactory.ConnectionFactory = amqp://127.0.0.1:%d?transport.useEpoll=false&transport.useKQueue=false
                user = admin
                password = s3cret
                """.formatted(
                        EmbeddedArtemis.shared().port()));
        Cli mqsh = Cli.in(home);
        Cli amqp = mqsh.on(embedded.amqpUrl(), embedded.apiUrl());
        Cli classic = mqsh.on(activeMq.url(), activeMq.api());
        Cli artemis = mqsh.on(EmbeddedArtemis.shared().url());
        amqp.ok("exchange", "create", "EXCHANGE", "--type", "topic");
        amqp.ok("queue", "create", "everything");
        amqp.ok("bind", "EXCHANGE", "everything", "-k", "#");
        return new HashMap<>(Map.of(
                "AMQP", new Column(amqp, amqp),
                "ActiveMQ", new Column(classic, classic),
                "Artemis", new Column(artemis, artemis),
                "IBM MQ",
                        new Column(
                                mqsh.on("ibmmq://127.0.0.1:" + queueManager.port() + "/QM1?channel=APP"),
                                null,
                                Set.of(3, 5)),
                "JNDI", new Column(mqsh.on("jms:qpid.properties"), artemis),
                "STOMP", new Column(mqsh.on("stomp://admin:s3cret@127.0.0.1:" + activeMq.stompPort()), classic),
                "Ajax", new Column(mqsh.on("ajax+http://127.0.0.1:" + activeMq.httpPort() + "/amq"), classic),
                "REST", new Column(mqsh.on("rest+http://127.0.0.1:" + activeMq.httpPort() + "/api/message"), classic),
                "MQTT", new Column(mqsh.on(EmbeddedArtemis.shared().url().replace("artemis:", "mqtt:")), null),
                "Ignite", new Column(mqsh.on(IgniteCluster.shared().url()), null)));
    }

    private static List<String> cells(String row) {
        return Stream.of(row.substring(1, row.length() - 1).split("\\|", -1))
                .map(String::strip)
                .toList();
    }

    private static String cell(Column column, String commands) {
        String queue = "table" + NAMES.incrementAndGet();
        if (column.admin() != null && commands.contains("QUEUE")) {
            column.admin().ok("queue", "create", queue);
            column.admin().ok("queue", "create", queue + "b");
            Stream.of(queue, queue + "b").forEach(name -> ClientJars.nameQueue(home.resolve("qpid.properties"), name));
        }
        return Stream.of(commands.replace("`", "").split(", ", -1))
                .map(command -> verdict(
                        column,
                        command.replace("QUEUE", queue)
                                        .replace("OTHER", queue + "b")
                                        .replace("TOPIC", "topic://" + queue + "t")
                                + (WAITING.contains(command.split(" ", -1)[0])
                                        ? " --timeout 50ms"
                                        : command.equals("wait") ? " --timeout 2s" : "")))
                .distinct()
                .collect(Collectors.joining(", "));
    }

    private static String verdict(Column column, String command) {
        Outcome outcome = column.mqsh().run(command.split(" ", -1));
        for (String option : List.of("--at-most-once", "--force")) {
            if (outcome.status() == 6 && outcome.err().contains(option) && !command.contains(option)) {
                return verdict(column, command + " " + option).replace("yes", "with `" + option + "`");
            }
        }
        if (column.works().contains(outcome.status()) || (command.startsWith("expect") && outcome.status() == 1)) {
            return "yes";
        }
        return outcome.status() == 7
                ? "no"
                : "exit " + outcome.status() + " " + outcome.err().strip();
    }
}
