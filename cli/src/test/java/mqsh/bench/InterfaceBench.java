package mqsh.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.RawAmqp;

/** Everyday commands against {@code serve --data}: as a process each, and as lines of a script and of the shell. */
final class InterfaceBench {
    private static final List<String> COMMANDS = List.of(
            "send q hello",
            "receive q",
            "peek q --count 1",
            "expect q",
            "wait --queue q",
            "copy q other --count 1",
            "queue list",
            "queue show q",
            "exchange list",
            "bind amq.topic q -k a.b",
            "bindings",
            "route -e amq.topic -k a.b",
            "topology lint",
            "user list",
            "doctor");

    private InterfaceBench() {}

    static void run(Lab lab) throws Exception {
        BenchTarget broker = lab.serve("--data", "data").endpoint();
        int lines = lab.scaled(200);
        lab.run(lab.mqsh(broker, "queue", "create", "other"));
        lab.run(lab.mqsh(broker, "send", "q", "hello", "--create", "--count", "" + (5 * lines + 20)));
        for (String command : COMMANDS) {
            double oneShot = lab.median(5, () -> lab.run(lab.mqsh(broker, command.split(" "))));
            Path script = Files.write(lab.folder.resolve("lines.mqsh"), Collections.nCopies(lines, command));
            double inScript = lab.run(lab.mqsh(broker, "run", script.toString())) / lines;
            double inShell = lab.run(lab.mqsh(broker, "shell").redirectInput(script.toFile())) / lines;
            String work = String.format(
                    Locale.ROOT, "`%s` (a line of a script %.1f ms, of the shell %.1f ms)", command, inScript, inShell);
            Row.alone(work, Row.Unit.MILLIS, oneShot, "").print();
        }
        double perBroker = lab.median(25, () -> {
            long start = System.nanoTime();
            try (EmbeddedBroker embedded = EmbeddedBroker.start()) {
                RawAmqp.open(embedded.port(Protocol.AMQP), "/").close();
            }
            return (System.nanoTime() - start) / 1e6;
        });
        Row.alone("From Java, warm: start a broker, connect, stop it", Row.Unit.MILLIS, perBroker, "under 20 ms")
                .print();
    }
}
