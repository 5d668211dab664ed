package mqsh.bench;

import com.rabbitmq.client.Connection;
import java.util.List;
import mqsh.bench.Row.Unit;
import mqsh.testing.Clients;

/** Transient messages through one classic queue over AMQP 1.0. Each run lasts about a second on each broker. */
final class Amqp1Bench {
    private static final int RUNS = 3;

    private Amqp1Bench() {}

    static void run(Lab lab) throws Exception {
        BenchTarget ours = prepare(lab.serve().endpoint());
        BenchTarget peer = prepare(lab.rabbitMq());
        record Case(String work, int bodyBytes, boolean settled, boolean numbered) {}
        for (Case each : List.of(
                new Case("AMQP 1.0, 16 B, settled when sent", 16, true, false),
                new Case("AMQP 1.0, 16 B, accepted by broker and consumer", 16, false, false),
                new Case("The same, each with an id and a property of its own", 16, false, true),
                new Case("AMQP 1.0, 1 kB, accepted by broker and consumer", 1000, false, false))) {
            double[] rates = new double[2];
            for (int i = 0; i < rates.length; i++) {
                Amqp1Load load = new Amqp1Load(i == 0 ? ours : peer, each.bodyBytes(), each.settled(), each.numbered());
                double estimate = load.throughRate("q", lab.scaled(30_000));
                double warmer = load.throughRate("q", lab.scaled((int) estimate));
                rates[i] = lab.median(RUNS, () -> load.throughRate("q", lab.scaled((int) warmer)));
            }
            new Row(each.work(), Unit.PER_SECOND, rates[0], "RabbitMQ", rates[1], "5x").print();
        }
    }

    private static BenchTarget prepare(BenchTarget broker) throws Exception {
        try (Connection connection = Clients.connect(broker.url())) {
            connection.createChannel().queueDeclare("q", true, false, false, null);
        }
        return broker;
    }
}
