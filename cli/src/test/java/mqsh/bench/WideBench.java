package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp;

/** Each job at a large size and at a tenth of it, on {@code serve --data}. Linear work has a ratio of 0.1 or more. */
final class WideBench {
    private interface Job {
        /** Returns the milliseconds of the part that is measured. */
        double run(int size) throws Exception;
    }

    private interface Work {
        void run() throws Exception;
    }

    private final Lab lab;
    private BenchTarget broker;
    private Channel channel;
    private int folders;

    private WideBench(Lab lab) {
        this.lab = lab;
    }

    static void run(Lab lab) throws Exception {
        WideBench bench = new WideBench(lab);
        bench.compare("1,000 confirmed messages fanned out to %,d queues", 1000, bench::fanOut);
        bench.compare("%,d connections, each consuming and sending one", 1000, bench::connections);
        bench.compare("`send` and `receive` of a %,d kB body", 16_777, bench::largeBody);
        bench.compare("%,d messages of random priority, in and out", 1_000_000, bench::priorities);
        bench.compare("%,d messages expiring into a dead-letter queue", 1_000_000, bench::expiry);
        for (String command : List.of("queue list", "bindings", "topology export", "topology show")) {
            bench.compare("`" + command + "` with %,d queues", 10_000, size -> bench.listing(command, size));
        }
    }

    private void compare(String work, int full, Job job) throws Exception {
        int size = Math.max(10, lab.scaled(full));
        double small = onNewBroker(job, size / 10);
        double large = onNewBroker(job, size);
        new Row(String.format(Locale.ROOT, work, size), Row.Unit.MILLIS, large, "a tenth", small, "0.1x").print();
    }

    private double onNewBroker(Job job, int size) throws Exception {
        try (Served served = lab.serve("--data", "data" + folders++);
                Connection connection = Clients.connect(served.endpoint().url())) {
            broker = served.endpoint();
            channel = connection.createChannel();
            return job.run(size);
        }
    }

    private double fanOut(int queues) throws Exception {
        declareBound(queues, "amq.fanout");
        double millis = time(() -> new WireLoad(broker, "amq.fanout", List.of(""), 1000, true).fill(1000));
        assertThat(channel.messageCount("q" + (queues - 1))).isEqualTo(1000);
        return millis;
    }

    private double connections(int count) throws Exception {
        declareBound(count, "amq.direct");
        List<RawAmqp> clients = new ArrayList<>();
        return time(() -> {
            for (int i = 0; i < count; i++) {
                clients.add(lab.closeLater(RawAmqp.open(broker.amqpPort(), broker.vhost())));
                clients.get(i).send(RawAmqp.consume("q" + i, true)).expect(60, 21);
            }
            for (int i = 0; i < count; i++) {
                clients.get(i).send(RawAmqp.publish("", "q" + (i + 1) % count, new byte[100], false));
            }
            for (RawAmqp client : clients) {
                client.expect(60, 60);
            }
        });
    }

    private double largeBody(int kilobytes) throws Exception {
        byte[] body = new byte[kilobytes * 1000];
        new Random(1).nextBytes(body);
        Path file = Files.write(lab.folder.resolve("body"), body);
        Path back = lab.folder.resolve("back");
        double millis = lab.run(lab.mqsh(broker, "send", "q", "--create", "--file", file.toString()))
                + lab.run(lab.mqsh(broker, "receive", "q", "-o", "raw").redirectOutput(back.toFile()));
        assertThat(Files.mismatch(file, back)).isEqualTo(-1);
        return millis;
    }

    private double priorities(int count) throws Exception {
        channel.queueDeclare("q", true, false, false, Map.of("x-max-priority", 255));
        Random random = new Random(1);
        return time(() -> {
            for (int i = 0; i < count; i++) {
                channel.basicPublish(
                        "",
                        "q",
                        new AMQP.BasicProperties.Builder()
                                .priority(random.nextInt(256))
                                .build(),
                        new byte[16]);
            }
            assertThat(channel.messageCount("q")).isEqualTo(count);
            new WireLoad(broker, "", List.of("q"), 16, false).drain("q", count);
        });
    }

    private double expiry(int count) throws Exception {
        int whole = Math.max(1, count / WireLoad.BATCH) * WireLoad.BATCH;
        channel.queueDeclare("dead", true, false, false, null);
        channel.queueDeclare(
                "q",
                true,
                false,
                false,
                Map.of("x-message-ttl", 100, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
        WireLoad load = new WireLoad(broker, "", List.of("q"), 16, true);
        return time(() -> {
            load.fill(whole);
            load.drain("dead", whole);
        });
    }

    private double listing(String command, int queues) throws Exception {
        declareBound(queues, "amq.topic");
        return lab.median(3, () -> lab.run(lab.mqsh(broker, command.split(" "))));
    }

    private void declareBound(int queues, String exchange) throws Exception {
        for (int i = 0; i < queues; i++) {
            channel.queueDeclareNoWait("q" + i, true, false, false, null);
            channel.queueBindNoWait("q" + i, exchange, "key." + i, null);
        }
        channel.messageCount("q0");
    }

    private static double time(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }
}
