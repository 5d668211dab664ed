package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import mqsh.bench.Row.Unit;
import mqsh.testing.Clients;

/** Listing and deleting among 10,000 queues on RabbitMQ, beside {@code rabbitmqadmin}. */
final class ManyQueuesBench {
    private static final int RUNS = 3;

    private ManyQueuesBench() {}

    static void run(Lab lab) throws Exception {
        BenchTarget rabbit = lab.rabbitMq();
        int queues = lab.scaled(10_000);
        int doomed = queues / 10;
        // The loop's rate is steady, so a tenth of it will do.
        int looped = doomed / 10;
        try (Connection connection = Clients.connect(rabbit.url())) {
            Channel channel = connection.createChannel();
            for (int i = 0; i < queues; i++) {
                channel.queueDeclare((i < doomed ? "tmp." : "app.") + i, true, false, false, null);
            }
        }
        Installed mqsh = Installed.fromCheckout(lab, Installed.variablesFor(rabbit));
        Path listed = lab.folder.resolve("listed");

        double peer = lab.median(RUNS, () -> lab.run(lab.rabbitMqAdmin(rabbit, "list", "queues")));
        double warm = lab.median(RUNS, () -> lab.run(mqsh.warm("queue list").redirectOutput(listed.toFile())));
        assertThat(Files.readAllLines(listed)).hasSize(queues + 1);
        String work = String.format(Locale.ROOT, "`queue list` of %,d queues", queues);
        new Row(work, Unit.MILLIS, warm, "`rabbitmqadmin list queues`", peer, "1x").print();
        double cold = lab.median(RUNS, () -> lab.run(mqsh.cold("queue list")));
        new Row("The same with `MQSH_RESIDENT=off`", Unit.MILLIS, cold, "The same", peer, "").print();

        double ours = lab.run(mqsh.warm("queue delete --pattern tmp.* --force"));
        double loop = 0;
        for (int i = 0; i < looped; i++) {
            loop += lab.run(lab.rabbitMqAdmin(rabbit, "delete", "queue", "name=app." + (doomed + i)));
        }
        lab.run(mqsh.warm("queue list").redirectOutput(listed.toFile()));
        assertThat(Files.readAllLines(listed)).hasSize(queues - doomed - looped + 1);
        new Row(
                        String.format(Locale.ROOT, "`queue delete --pattern`, %,d of them", doomed),
                        Unit.PER_SECOND,
                        doomed * 1000.0 / ours,
                        "A loop of `rabbitmqadmin delete queue`",
                        looped * 1000.0 / loop,
                        "10x")
                .print();
    }
}
