package mqsh.bench;

import com.rabbitmq.client.Connection;
import java.util.List;
import java.util.Locale;
import mqsh.bench.Row.Unit;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;

/** Peak resident memory while a backlog of confirmed, persistent 1 kB messages is built up and drained. */
final class BacklogBench {
    private BacklogBench() {}

    static void run(Lab lab) throws Exception {
        int count = lab.scaled(500_000);
        long rabbitPid = Long.parseLong(
                RabbitMq.node().ctl("eval", "list_to_integer(os:getpid()).").strip());
        ResidentUnderTest.forgetPeak(rabbitPid);
        fill(lab.rabbitMq(), count).drain("q", count);
        double rabbitPeak = ResidentUnderTest.peakMegabytes(rabbitPid);

        try (Served broker = lab.serve("--data", "usual")) {
            fill(broker.endpoint(), count).drain("q", count);
            new Row(work(count), Unit.MEGABYTES, peak(broker), "RabbitMQ", rabbitPeak, "under 200 MB").print();
        }
        int tenfold = 10 * count;
        try (Served broker = lab.serve("--data", "tenfold")) {
            fill(broker.endpoint(), tenfold);
            Row.alone(work(tenfold), Unit.MEGABYTES, peak(broker), "works").print();
            broker.process().destroyForcibly();
        }
        long start = System.nanoTime();
        try (Served broker = lab.serve("--data", "tenfold")) {
            Row.alone("Restart on that backlog after kill -9", Unit.MILLIS, (System.nanoTime() - start) / 1e6, "")
                    .print();
            start = System.nanoTime();
            load(broker.endpoint()).drain("q", tenfold);
            Row.alone("Draining it from disk", Unit.PER_SECOND, tenfold * 1e9 / (System.nanoTime() - start), "")
                    .print();
        }
    }

    private static WireLoad fill(BenchTarget broker, int count) throws Exception {
        try (Connection connection = Clients.connect(broker.url())) {
            connection.createChannel().queueDeclare("q", true, false, false, null);
        }
        WireLoad load = load(broker);
        load.fill(count);
        return load;
    }

    private static WireLoad load(BenchTarget broker) {
        return new WireLoad(broker, "", List.of("q"), 1000, true);
    }

    private static double peak(Served broker) {
        return ResidentUnderTest.peakMegabytes(broker.process().pid());
    }

    private static String work(int count) {
        return String.format(Locale.ROOT, "Peak memory, backlog of %,d x 1 kB", count);
    }
}
