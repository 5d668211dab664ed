package mqsh.bench;

import java.util.List;
import java.util.Map;
import mqsh.bench.Row.Unit;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;

/** The usual one-shot commands on each kind of broker, beside the same command in a JVM of its own. */
final class EveryCommandBench {
    private static final List<String> MESSAGES = List.of("send q hello", "receive q", "wait");
    private static final List<String> QUEUES = List.of("peek q", "queue create q", "queue show q", "queue list");
    private static final List<String> MANAGEMENT = List.of(
            "exchange list",
            "bind amq.topic q -k k",
            "topology show",
            "topology lint",
            "dead-letters list q",
            "vhost list",
            "policy list",
            "connection list",
            "doctor");

    private EveryCommandBench() {}

    static void run(Lab lab) throws Exception {
        Installed mqsh = Installed.fromArchive(lab, Map.of());
        measure("RabbitMQ", mqsh.with(Installed.variablesFor(lab.rabbitMq())), List.of(MESSAGES, QUEUES, MANAGEMENT));
        measure("`local`", mqsh, List.of(MESSAGES, QUEUES));

        EmbeddedActiveMq activeMq = lab.closeLater(EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {}));
        Installed classic = mqsh.with(Map.of("MQSH_URL", activeMq.url(), "MQSH_API", activeMq.api()));
        measure("ActiveMQ", classic, List.of(MESSAGES, QUEUES));
        String stomp = "stomp://" + EmbeddedActiveMq.USER + ":" + EmbeddedActiveMq.PASSWORD + "@127.0.0.1:"
                + activeMq.stompPort();
        measure("STOMP", mqsh.with(Map.of("MQSH_URL", stomp)), List.of(MESSAGES));
        ProcessBuilder producer = ActiveMqBench.activemq(
                lab,
                "producer",
                "--brokerUrl",
                activeMq.openWireUrl(),
                "--destination",
                "queue://q",
                "--messageCount",
                "1");
        new Row(
                        "`send` on ActiveMQ with `MQSH_RESIDENT=off`",
                        Unit.MILLIS,
                        lab.median(5, () -> lab.run(classic.cold("send q hello"))),
                        "`activemq producer`",
                        lab.median(5, () -> lab.run(producer)),
                        "3x")
                .print();

        EmbeddedArtemis artemis = lab.closeLater(EmbeddedArtemis.start(""));
        measure("Artemis", mqsh.with(Map.of("MQSH_URL", artemis.url())), List.of(MESSAGES, QUEUES));
    }

    private static void measure(String broker, Installed mqsh, List<List<String>> groups) throws Exception {
        Lab lab = mqsh.lab();
        lab.run(mqsh.cold("send q hello -n 20 --create"));
        for (String line : groups.stream().flatMap(List::stream).toList()) {
            new Row(
                            "`" + line + "` on " + broker,
                            Unit.FINE_MILLIS,
                            lab.median(11, () -> lab.run(mqsh.warm(line))),
                            "`MQSH_RESIDENT=off`",
                            lab.median(3, () -> lab.run(mqsh.cold(line))),
                            "")
                    .print();
        }
    }
}
