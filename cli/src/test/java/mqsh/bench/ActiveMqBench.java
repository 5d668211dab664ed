package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * Bulk send and receive as whole processes, beside ActiveMQ's own commands, on Debian's broker with its KahaDB store.
 * Both senders end only when every persistent message is on disk, and both receivers acknowledge each one. Only mqsh also prints the bodies.
 */
final class ActiveMqBench {
    private static final int RUNS = 3;
    private static final String BODY = "x".repeat(100);

    private final Lab lab;
    private final String url;

    private final int messages;

    private ActiveMqBench(Lab lab) throws Exception {
        this.lab = lab;
        this.messages =
                lab.scaled(50_000) + 1; // The producer commits after its 1,001st, 2,001st... and never the rest.
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            this.url = "tcp://127.0.0.1:" + free.getLocalPort();
        }
        Process broker = activemq(
                        lab, "start", "broker:(" + url + ")?useJmx=false&dataDirectory=" + lab.folder.resolve("data"))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        lab.closeLater(() -> broker.destroyForcibly().waitFor());
        lab.run(mqsh("wait", "--timeout", "2m"));
    }

    /** Debian's wrapper script wants an instance of its own and adds its own time, so its jar is run directly. */
    static ProcessBuilder activemq(Lab lab, String... arguments) {
        ProcessBuilder command = lab.command(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dactivemq.home=/usr/share/activemq",
                "-Dactivemq.base=" + lab.folder,
                "-jar",
                "/usr/share/activemq/bin/activemq.jar");
        command.command().addAll(List.of(arguments));
        return command;
    }

    static void run(Lab lab) throws Exception {
        new ActiveMqBench(lab).compare();
    }

    private ProcessBuilder mqsh(String... arguments) {
        ProcessBuilder command = lab.mqsh(arguments);
        command.environment().put("MQSH_URL", url);
        return command;
    }

    private ProcessBuilder theirs(String task, String... options) {
        ProcessBuilder command = activemq(
                lab, task, "--brokerUrl", url, "--destination", "queue://bulk", "--messageCount", "" + messages);
        command.command().addAll(List.of(options));
        return command;
    }

    private void compare() throws Exception {
        ProcessBuilder send = mqsh("send", "bulk", BODY, "--count", "" + messages, "--create");
        ProcessBuilder receive = mqsh("receive", "bulk", "--count", "" + messages);
        ProcessBuilder producer = theirs("producer", "--message", BODY);
        row("send", then(send, receive), "`activemq producer`", then(producer, receive), "2x");
        row(
                "send",
                then(send, receive),
                "`activemq producer`, transactions of 1,000",
                then(theirs("producer", "--message", BODY, "--transactionBatchSize", "1000"), receive),
                "");
        row("receive", after(send, receive), "`activemq consumer`", after(send, theirs("consumer")), "2x");
    }

    /** The time of the first. The second fails unless every message is there. */
    private double then(ProcessBuilder timed, ProcessBuilder emptying) throws Exception {
        return lab.median(RUNS, () -> {
            double millis = lab.run(timed);
            lab.run(emptying);
            return millis;
        });
    }

    private double after(ProcessBuilder filling, ProcessBuilder timed) throws Exception {
        return lab.median(RUNS, () -> {
            lab.run(filling);
            double millis = lab.run(timed);
            assertThat(mqsh("receive", "bulk", "--timeout", "100ms").start().waitFor())
                    .as("nothing is left")
                    .isEqualTo(3);
            return millis;
        });
    }

    private void row(String verb, double ours, String peer, double theirs, String target) {
        new Row(
                        String.format(Locale.ROOT, "`%s` of %,d persistent messages on ActiveMQ", verb, messages),
                        Row.Unit.PER_SECOND,
                        messages * 1000 / ours,
                        peer,
                        messages * 1000 / theirs,
                        target)
                .print();
    }
}
