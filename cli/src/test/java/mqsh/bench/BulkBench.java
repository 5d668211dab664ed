package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.IntStream;
import mqsh.bench.Row.Unit;

/** Many messages through one process, timed from its launch to its end. Lines are JSON of 68 bytes. */
final class BulkBench {
    private static final int LINE_BYTES = 68;

    /** Like {@code receive}: writes each body, and acknowledges in batches what has been flushed. */
    private static final String PIKA = """
            import pika, sys
            channel = pika.BlockingConnection(pika.URLParameters(sys.argv[1])).channel()
            channel.basic_qos(prefetch_count=8000)
            count = int(sys.argv[2])
            def arrived(channel, method, properties, body):
                sys.stdout.buffer.write(body + b"\\n")
                if method.delivery_tag % 256 == 0 or method.delivery_tag == count:
                    sys.stdout.buffer.flush()
                    channel.basic_ack(method.delivery_tag, multiple=True)
                if method.delivery_tag == count:
                    channel.stop_consuming()
            channel.basic_consume("q", arrived)
            channel.start_consuming()
            channel.connection.close()
            """;

    private final Lab lab;
    private final BenchTarget rabbit;
    private final int count;
    private final File lines;

    private BulkBench(Lab lab) throws Exception {
        this.lab = lab;
        this.rabbit = lab.rabbitMq();
        this.count = lab.scaled(1_000_000);
        this.lines = Files.write(
                        lab.folder.resolve("lines"),
                        IntStream.range(1_000_000, 1_000_000 + count)
                                .mapToObj(id -> "{\"id\":" + id
                                        + ",\"status\":\"created\",\"customer\":\"acme\",\"total\":12345.67}")
                                .toList())
                .toFile();
    }

    static void run(Lab lab) throws Exception {
        BulkBench bench = new BulkBench(lab);
        lab.run(lab.mqsh(bench.rabbit, "queue", "create", "q"));
        bench.script();
        bench.toLocal();
        bench.throughRabbitMq();
    }

    private void script() throws Exception {
        int sends = lab.scaled(1000);
        Path script = Files.write(lab.folder.resolve("sends.mqsh"), Collections.nCopies(sends, "send q hello"));
        double ours = lab.median(3, () -> lab.run(lab.mqsh(rabbit, "run", script.toString())));
        String loop = "for ((i = 0; i < $1; i++)); do amqp-publish --url \"$2\" -p -r q -b hello; done";
        double peer = lab.median(3, () -> lab.run(lab.command("bash", "-ec", loop, "loop", "" + sends, rabbit.url())));
        new Row(
                        "A script of 1,000 confirmed sends to RabbitMQ",
                        Unit.MILLIS,
                        ours,
                        "`amqp-publish`, unconfirmed",
                        peer,
                        "6x")
                .print();
        purge();
    }

    private void toLocal() throws Exception {
        lab.closeLater(() -> lab.run(lab.mqsh("local", "stop")));
        lab.run(lab.mqsh("queue", "create", "q"));
        double ours = rate(lab.mqsh("send", "q", "--lines").redirectInput(lines));
        double peer = rate(lab.command("amqp-publish", "--url", rabbit.url(), "-r", "q", "-l")
                .redirectInput(lines));
        String peerName = "`amqp-publish -l` to RabbitMQ, transient, unconfirmed";
        new Row("`send --lines`, confirmed, to `local`", Unit.PER_SECOND, ours, peerName, peer, "4x").print();
        purge();
    }

    private void throughRabbitMq() throws Exception {
        double sent = rate(lab.mqsh(rabbit, "send", "q", "--lines").redirectInput(lines));
        Path back = lab.folder.resolve("back");
        double received = rate(lab.mqsh(rabbit, "receive", "q", "--all").redirectOutput(back.toFile()));
        assertThat(Files.mismatch(back, lines.toPath())).isEqualTo(-1);

        rate(lab.mqsh(rabbit, "send", "q", "--lines").redirectInput(lines));
        double pika = rate(lab.command("/usr/bin/python3", "-c", PIKA, rabbit.url(), "" + count)
                .redirectOutput(back.toFile()));
        assertThat(Files.mismatch(back, lines.toPath())).isEqualTo(-1);
        double perfTest = PerfTest.rate(
                lab, rabbit, "--consumers 0 --confirm 8000 --size " + LINE_BYTES + " --pmessages " + count);

        new Row("`send --lines`, confirmed, to RabbitMQ", Unit.PER_SECOND, sent, "PerfTest", perfTest, "2x").print();
        new Row("`receive --all` from RabbitMQ", Unit.PER_SECOND, received, "pika", pika, "2x").print();
    }

    private double rate(ProcessBuilder command) throws Exception {
        return count * 1000 / lab.run(command);
    }

    private void purge() throws Exception {
        lab.run(lab.mqsh(rabbit, "queue", "purge", "q", "--force"));
    }
}
