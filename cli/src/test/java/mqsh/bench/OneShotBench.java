package mqsh.bench;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mqsh.bench.Row.Unit;

/** Whole processes from the installed archive against RabbitMQ, beside {@code rabbitmqadmin} and amqp-tools. */
final class OneShotBench {
    private static final int RUNS = 101;
    private static final int SLOW_RUNS = 15;

    /** As a script's first few hundred commands do, these let the resident process compile its code. */
    private static final int WARM_UP = 200;

    private static final Map<String, String> TAB = Map.of(
            "bash",
            "source \"$0\"; COMP_LINE='mqsh receive '; COMP_POINT=13; for i in $(seq $1); do _mqsh; [[ $COMPREPLY ]] || exit; done",
            "zsh",
            "compdef() { :; }; compadd() { (($#found)) || exit 1; }; source $0; words=(mqsh receive ''); CURRENT=3; for i in $(seq $1); do _mqsh; done",
            "fish",
            "source $argv[1]; for i in (seq $argv[2]); complete -C 'mqsh receive ' | count; or exit 1; end");

    private final Lab lab;
    private final BenchTarget rabbit;
    private final Installed archive;
    private final Installed checkout;

    private OneShotBench(Lab lab) throws Exception {
        this.lab = lab;
        this.rabbit = lab.rabbitMq();
        this.archive = Installed.fromArchive(lab, Installed.variablesFor(rabbit));
        this.checkout = Installed.fromCheckout(lab, Installed.variablesFor(rabbit));
    }

    static void run(Lab lab) throws Exception {
        OneShotBench bench = new OneShotBench(lab);
        for (String line : List.of("queue create q", "bind amq.topic q -k order.#", "send q hello -n 2000")) {
            lab.run(bench.archive.cold(line));
        }
        bench.messages();
        bench.listings();
        bench.completion();
        Row.alone(
                        "The resident process after these",
                        Unit.MEGABYTES,
                        ResidentUnderTest.megabytes(bench.archive.residentPid()),
                        "under 120 MB")
                .print();
    }

    private void messages() throws Exception {
        double publish = slow(lab.rabbitMqAdmin(
                rabbit, "publish", "routing_key=q", "payload=hello", "properties={\"delivery_mode\":2}"));
        double send = compare("send q hello", "`rabbitmqadmin publish`", publish, "6x");
        same(
                send,
                "`amqp-publish`, unconfirmed",
                "amqp-publish",
                "--url",
                rabbit.url(),
                "-p",
                "-r",
                "q",
                "-b",
                "hello");
        new Row(
                        "`send` with `MQSH_RESIDENT=off`",
                        Unit.FINE_MILLIS,
                        slow(archive.cold("send q hello")),
                        "`rabbitmqadmin publish`",
                        publish,
                        "0.5x")
                .print();

        double get = slow(lab.rabbitMqAdmin(rabbit, "get", "queue=q", "ackmode=ack_requeue_false"));
        double receive = compare("receive q", "`rabbitmqadmin get`", get, "6x");
        same(receive, "`amqp-get`", "amqp-get", "--url", rabbit.url(), "-q", "q");
    }

    private void listings() throws Exception {
        double peer = slow(lab.rabbitMqAdmin(rabbit, "list", "queues"));
        for (String line : List.of("queue list", "bindings", "peek q", "route -e amq.topic -k order.created")) {
            compare(line, "`rabbitmqadmin list queues`", peer, "3x");
        }
    }

    /** The shell's own start, which a Tab does not pay, is measured without any and taken off. */
    private void completion() throws Exception {
        for (String shell : List.of("bash", "zsh", "fish")) {
            Path script = lab.folder.resolve("completion." + shell);
            lab.run(archive.cold("completion " + shell).redirectOutput(script.toFile()));
            String tabs = requireNonNull(TAB.get(shell));
            double none = lab.median(3, () -> lab.run(archive.program(shell, "-c", tabs, script.toString(), "0")));
            double many = lab.median(3, () -> lab.run(archive.program(shell, "-c", tabs, script.toString(), "30")));
            Row.alone("Tab for a queue's name in " + shell, Unit.FINE_MILLIS, (many - none) / 30, "under 30 ms")
                    .print();
            Files.delete(script);
        }
    }

    private double compare(String line, String peerName, double peer, String target) throws Exception {
        double ours = fast(archive, line);
        new Row("`" + line + "`", Unit.FINE_MILLIS, ours, peerName, peer, target).print();
        Row.alone(
                        "The same from a checkout takes longer by",
                        Unit.FINE_MILLIS,
                        fast(checkout, line) - ours,
                        "under 5 ms")
                .print();
        return ours;
    }

    private void same(double ours, String peerName, String... command) throws Exception {
        double peer = lab.median(RUNS, () -> lab.run(lab.command(command)));
        new Row("The same from the archive", Unit.FINE_MILLIS, ours, peerName, peer, "0.5x").print();
    }

    private double fast(Installed mqsh, String line) throws Exception {
        for (int i = 0; i < lab.scaled(WARM_UP); i++) {
            lab.run(mqsh.warm(line));
        }
        return lab.median(RUNS, () -> lab.run(mqsh.warm(line)));
    }

    private double slow(ProcessBuilder command) throws Exception {
        return lab.median(SLOW_RUNS, () -> lab.run(command));
    }
}
