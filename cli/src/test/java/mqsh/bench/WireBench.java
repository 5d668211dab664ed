package mqsh.bench;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.util.List;
import java.util.stream.IntStream;
import mqsh.bench.Row.Unit;
import mqsh.testing.Clients;

/** Transient messages through one queue over AMQP. Each run lasts about two seconds on each broker. */
final class WireBench {
    private static final int RUNS = 3;

    private WireBench() {}

    static void run(Lab lab) throws Exception {
        List<BenchTarget> brokers = List.of(
                prepare(lab.serve().endpoint()),
                prepare(lab.rabbitMq()),
                prepare(lab.closeLater(Qpid.start(lab)).endpoint()));
        List<String> topicKeys = IntStream.range(0, 1000)
                .mapToObj(i -> "orders.r" + i + ".item.created")
                .toList();
        record Case(String work, String exchange, List<String> keys, int bodyBytes, String target) {}
        for (Case each : List.of(
                new Case("16 B through one queue", "", List.of("q"), 16, "25x"),
                new Case("1 kB through one queue", "", List.of("q"), 1000, "6x"),
                new Case("2,000 wildcard topic bindings, 1,000 keys", "amq.topic", topicKeys, 16, "40x"))) {
            double[] rates = new double[brokers.size()];
            for (int i = 0; i < rates.length; i++) {
                rates[i] =
                        rate(lab, new WireLoad(brokers.get(i), each.exchange(), each.keys(), each.bodyBytes(), false));
            }
            new Row(each.work(), Unit.PER_SECOND, rates[0], "RabbitMQ", rates[1], each.target()).print();
            new Row("The same", Unit.PER_SECOND, rates[0], "Qpid", rates[2], each.target()).print();
        }
    }

    private static double rate(Lab lab, WireLoad load) throws Exception {
        double estimate = load.throughRate("q", lab.scaled(100_000));
        double warmer = load.throughRate("q", lab.scaled((int) estimate));
        return lab.median(RUNS, () -> load.throughRate("q", lab.scaled((int) (2 * warmer))));
    }

    /** Each key matches one of the first thousand patterns, and none of the second. */
    private static BenchTarget prepare(BenchTarget broker) throws Exception {
        try (Connection connection = Clients.connect(broker.url())) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("q", true, false, false, null);
            for (int i = 0; i < 1000; i++) {
                channel.queueBind("q", "amq.topic", "orders.r" + i + ".#");
                channel.queueBind("q", "amq.topic", "*.r" + i + ".*.deleted");
            }
        }
        return broker;
    }
}
