package mqsh.bench;

import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.EmbeddedActiveMq;

/** One command as a whole process, beside ActiveMQ's own {@code producer} sending one persistent message. */
final class OneShotBench {
    private static final int RUNS = 15;

    private OneShotBench() {}

    static void run(Lab lab) throws Exception {
        String peerUrl = lab.closeLater(EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {}))
                .openWireUrl();

        double peer = lab.median(
                RUNS,
                () -> lab.run(ActiveMqBench.activemq(
                        lab,
                        "producer",
                        "--brokerUrl",
                        peerUrl,
                        "--destination",
                        "queue://one-shot",
                        "--messageCount",
                        "1",
                        "--message",
                        "hello")));
        lab.closeLater(() -> lab.run(lab.mqsh("local", "stop")));
        measure(lab, "RabbitMQ", lab.rabbitMq().url(), peer);
        measure(lab, "`local`", "local", peer);
    }

    private static void measure(Lab lab, String broker, String url, double peer) throws Exception {
        lab.run(lab.mqsh("-u", url, "queue", "create", "one-shot"));
        for (List<String> command : List.of(List.of("send", "one-shot", "hello"), List.of("receive", "one-shot"))) {
            String[] arguments =
                    Stream.concat(command.stream(), Stream.of("-u", url)).toArray(String[]::new);
            new Row(
                            "One `" + command.get(0) + "`, whole process, on " + broker,
                            Row.Unit.MILLIS,
                            lab.median(RUNS, () -> lab.run(lab.mqsh(arguments))),
                            "`activemq producer`",
                            peer,
                            "3x")
                    .print();
        }
    }
}
