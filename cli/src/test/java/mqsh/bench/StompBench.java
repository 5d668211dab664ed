package mqsh.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import mqsh.bench.Row.Unit;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.server.Protocol;
import mqsh.stomp.Command;
import mqsh.testing.RabbitMq;
import mqsh.testing.RawStomp;

/**
 * Transient messages through one queue over STOMP, from one publisher to one subscriber with automatic
 * acknowledgement. The publisher writes a thousand frames at a time. Each run lasts about two seconds on each broker.
 */
final class StompBench {
    private static final int RUNS = 3;
    private static final int BATCH = 1000;

    private record Server(int port, String vhost) {}

    private StompBench() {}

    static void run(Lab lab) throws Exception {
        Server ours = new Server(lab.serve().port(Protocol.STOMP), "/");
        Server rabbit = new Server(RabbitMq.node().stompPort(), lab.rabbitMq().vhost());
        Server activeMq = new Server(
                lab.closeLater(EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {}))
                        .stompPort(),
                "/");
        for (int bodyBytes : new int[] {16, 1000}) {
            double rabbitRate = rate(lab, rabbit, bodyBytes);
            double activeMqRate = rate(lab, activeMq, bodyBytes);
            new Row(
                            (bodyBytes == 16 ? "16 B" : "1 kB")
                                    + " through one queue over STOMP, against the faster peer",
                            Unit.PER_SECOND,
                            rate(lab, ours, bodyBytes),
                            rabbitRate > activeMqRate ? "RabbitMQ" : "ActiveMQ",
                            Math.max(rabbitRate, activeMqRate),
                            "5x")
                    .print();
        }
    }

    private static double rate(Lab lab, Server server, int bodyBytes) throws Exception {
        double estimate = through(server, bodyBytes, lab.scaled(100_000));
        double warmer = through(server, bodyBytes, lab.scaled((int) (2 * estimate)));
        return lab.median(RUNS, () -> through(server, bodyBytes, lab.scaled((int) (2 * warmer))));
    }

    private static double through(Server server, int bodyBytes, int about) throws Exception {
        int batches = Math.max(1, about / BATCH);
        String destination =
                "destination:/queue/q" + UUID.randomUUID().toString().substring(0, 8);
        String frame = "SEND\n" + destination + "\ncontent-length:" + bodyBytes + "\n\n" + "x".repeat(bodyBytes) + "\0";
        byte[] batch = frame.repeat(BATCH).getBytes(UTF_8);
        try (RawStomp publisher = new RawStomp(server.port());
                RawStomp subscriber = new RawStomp(server.port())) {
            publisher.connect("host:" + server.vhost());
            subscriber.connect("host:" + server.vhost());
            subscriber.call("SUBSCRIBE", "", "id:1", destination);
            OutputStream out = publisher.socket.getOutputStream();
            FutureTask<Boolean> publishing = new FutureTask<>(() -> {
                for (int i = 0; i < batches; i++) {
                    out.write(batch);
                }
                return true;
            });
            long start = System.nanoTime();
            new Thread(publishing).start();
            for (int i = 0; i < batches * BATCH; i++) {
                var message = subscriber.next();
                if (message == null || message.command() != Command.MESSAGE || message.body().length != bodyBytes) {
                    throw new IllegalStateException("message " + i + " did not arrive whole: " + message);
                }
            }
            publishing.get();
            return batches * BATCH * 1e9 / (System.nanoTime() - start);
        }
    }
}
