package mqsh.bench;

import com.rabbitmq.client.Connection;
import java.util.List;
import java.util.Locale;
import mqsh.testing.Clients;
import mqsh.testing.StreamReader;

/** Reading a stream on disk from its start, over AMQP 0-9-1. */
final class StreamBench {
    private static final int RUNS = 3;

    private StreamBench() {}

    static void run(Lab lab) throws Exception {
        Served served = lab.serve("--data", "streams");
        BenchTarget rabbitMq = lab.rabbitMq();
        for (int bodyBytes : List.of(16, 1000)) {
            int count = lab.scaled(bodyBytes < 100 ? 500_000 : 300_000);
            double ours = rate(lab, served.endpoint(), bodyBytes, count);
            new Row(
                            String.format(Locale.ROOT, "Reading a stream of %,d x %,d B", count, bodyBytes),
                            Row.Unit.PER_SECOND,
                            ours,
                            "RabbitMQ",
                            rate(lab, rabbitMq, bodyBytes, count),
                            "5x")
                    .print();
        }
    }

    private static double rate(Lab lab, BenchTarget broker, int bodyBytes, int count) throws Exception {
        String stream = "s" + bodyBytes;
        try (Connection connection = Clients.connect(broker.url())) {
            connection.createChannel().queueDeclare(stream, true, false, false, StreamReader.STREAM);
        }
        WireLoad load = new WireLoad(broker, "", List.of(stream), bodyBytes, true);
        load.fill(count);
        return lab.median(RUNS, () -> load.streamRate(stream, count));
    }
}
