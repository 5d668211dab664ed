package mqsh.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.testing.RawAmqp;

/** The longest that a newcomer takes to log in and pass one message through a queue, while others do their worst. */
final class SteadyBench {
    private interface Load {
        void start(BenchTarget broker) throws Exception;
    }

    private final Lab lab;
    private final List<RawAmqp> clients = new ArrayList<>();

    private SteadyBench(Lab lab) {
        this.lab = lab;
    }

    static void run(Lab lab) throws Exception {
        SteadyBench bench = new SteadyBench(lab);
        FieldTable dropping = FieldTable.builder().put("x-max-length", 10).build();
        FieldTable cycling = FieldTable.builder()
                .put("x-message-ttl", 0)
                .put("x-dead-letter-exchange", "amq.fanout")
                .build();
        bench.measure("10 publishers flood a fanout of 500", broker -> bench.flood(broker, 10, 500, dropping));
        bench.measure(
                "500 publishers flood a fanout of 500", broker -> bench.flood(broker, lab.scaled(500), 500, dropping));
        bench.measure(
                "10 publishers flood a fanout of 50,000",
                broker -> bench.flood(broker, 10, lab.scaled(50_000), dropping));
        bench.measure(
                "12 queues dead-letter into each other",
                broker ->
                        bench.fanOut(broker, 12, cycling).send(RawAmqp.publish("amq.fanout", "", new byte[16], true)));
        bench.measure("50,000 messages expire into a fanout of 200", broker -> {
            FieldTable expiring = cycling.with("x-message-ttl", FieldValue.of(1000));
            bench.fanOut(broker, 200, dropping)
                    .send(RawAmqp.declareQueue("source", expiring), RawAmqp.qos(0, false))
                    .expect(60, 11);
            new WireLoad(broker, "", List.of("source"), 16, true).fill(lab.scaled(50_000));
        });
    }

    private void measure(String work, Load load) throws Exception {
        try (Served served = lab.serve(
                "--data", Files.createTempDirectory(lab.folder, "data").toString())) {
            visit(served.endpoint());
            load.start(served.endpoint());
            double worst = 0;
            for (long end = System.nanoTime() + MILLISECONDS.toNanos(lab.scaled(5000)); System.nanoTime() - end < 0; ) {
                worst = Math.max(worst, visit(served.endpoint()));
            }
            Row.alone("Slowest login and round trip while " + work, Row.Unit.MILLIS, worst, "under 1,000 ms")
                    .print();
            served.process().destroyForcibly();
        }
        for (RawAmqp client : clients) {
            client.close();
        }
        clients.clear();
    }

    static double visit(BenchTarget broker) throws IOException {
        long start = System.nanoTime();
        try (RawAmqp client = RawAmqp.open(broker.amqpPort(), broker.vhost())) {
            client.send(RawAmqp.declareQueue("visit", FieldTable.EMPTY), RawAmqp.consume("visit", true))
                    .expect(60, 21);
            client.send(RawAmqp.publish("", "visit", new byte[1], false)).skipBodies(1);
            double millis = (System.nanoTime() - start) / 1e6;
            client.send(RawAmqp.connectionClose()).expect(10, 51);
            return millis;
        }
    }

    private RawAmqp fanOut(BenchTarget broker, int queues, FieldTable arguments) throws IOException {
        RawAmqp client = open(broker);
        for (int i = 0; i < queues; i++) {
            client.send(RawAmqp.declareQueue("q" + i, arguments), RawAmqp.bind("q" + i, "amq.fanout", ""));
        }
        client.send(RawAmqp.qos(0, false)).expect(60, 11);
        return client;
    }

    private void flood(BenchTarget broker, int publishers, int queues, FieldTable arguments) throws IOException {
        fanOut(broker, queues, arguments);
        FieldWriter batch = new FieldWriter();
        for (int i = 0; i < WireLoad.BATCH; i++) {
            batch.bytes(RawAmqp.publish("amq.fanout", "", new byte[16], false));
        }
        byte[] bytes = batch.toBytes();
        for (int i = 0; i < publishers; i++) {
            RawAmqp publisher = open(broker);
            // It ends when its socket is closed.
            new Thread(new FutureTask<>(() -> {
                        while (true) {
                            publisher.send(bytes);
                        }
                    }))
                    .start();
        }
    }

    private RawAmqp open(BenchTarget broker) throws IOException {
        RawAmqp client = RawAmqp.open(broker.amqpPort(), broker.vhost());
        clients.add(client);
        return client;
    }
}
