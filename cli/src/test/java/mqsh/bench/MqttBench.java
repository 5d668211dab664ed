package mqsh.bench;

import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttVersion;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.IntConsumer;
import mqsh.bench.Row.Unit;
import mqsh.cli.testing.Mosquitto;
import mqsh.model.FieldWriter;
import mqsh.mqtt.Publication;
import mqsh.server.Protocol;
import mqsh.testing.RawMqtt;

/**
 * MQTT at QoS 1 from one publisher to one subscriber, with every PUBACK on both sides. Neither broker writes to disk, and
 * each run lasts about two seconds.
 */
final class MqttBench {
    private static final int RUNS = 3;
    private static final int BATCH = 100;
    private static final int WINDOW_BATCHES = 10;
    private static final int WINDOW = BATCH * WINDOW_BATCHES;
    private static final String TOPIC = "sensors/a";

    private MqttBench() {}

    static void run(Lab lab) throws Exception {
        int ours = lab.serve().port(Protocol.MQTT);
        // Under its default of 20, a client of MQTT 5 could not keep it busy.
        int wide = lab.closeLater(Mosquitto.start(lab.folder, "max_inflight_messages " + WINDOW))
                .port();
        int usual = lab.closeLater(Mosquitto.start(lab.folder, "")).port();

        record Case(String work, MqttVersion version, int bodyBytes, int peer) {}
        for (Case each : new Case[] {
            new Case("MQTT 5 at QoS 1, 16 B, 1,000 in flight", MqttVersion.MQTT_5, 16, wide),
            new Case("MQTT 5 at QoS 1, 1 kB, 1,000 in flight", MqttVersion.MQTT_5, 1000, wide),
            new Case("MQTT 3.1.1 at QoS 1, 16 B, each broker's own window", MqttVersion.MQTT_3_1_1, 16, usual)
        }) {
            double mine = steadyRate(lab, ours, each.version(), each.bodyBytes());
            double peers = steadyRate(lab, each.peer(), each.version(), each.bodyBytes());
            new Row(each.work(), Unit.PER_SECOND, mine, "Mosquitto", peers, "2x").print();
        }
    }

    private static double steadyRate(Lab lab, int port, MqttVersion version, int bodyBytes) throws Exception {
        double estimate = rate(port, version, bodyBytes, lab.scaled(50_000));
        double warmer = rate(port, version, bodyBytes, lab.scaled((int) estimate));
        return lab.median(RUNS, () -> rate(port, version, bodyBytes, lab.scaled((int) (1.5 * warmer))));
    }

    private static double rate(int port, MqttVersion version, int bodyBytes, int messages) throws Exception {
        int batches = Math.max(1, messages / BATCH);
        int count = batches * BATCH;
        try (RawMqtt subscriber = new RawMqtt(port, client(version)).subscribe(TOPIC);
                RawMqtt publisher = new RawMqtt(port, client(version))) {
            byte[][] wire = new byte[WINDOW_BATCHES][];
            Publication message = new Publication(TOPIC, 1, false, MqttProperties.NO_PROPERTIES, new byte[bodyBytes]);
            for (int i = 0; i < wire.length; i++) {
                wire[i] = publisher.encode(message, BATCH);
            }
            Semaphore delivered = new Semaphore(WINDOW);
            Semaphore confirmed = new Semaphore(WINDOW);

            long start = System.nanoTime();
            FutureTask<Void> confirming = inBackground(() -> read(publisher, count, false, confirmed::release));
            FutureTask<Void> publishing = inBackground(() -> {
                for (int i = 0; i < batches; i++) {
                    delivered.acquire(BATCH);
                    confirmed.acquire(BATCH);
                    publisher.send(wire[i % wire.length]);
                }
                return null;
            });
            read(subscriber, count, true, delivered::release);
            publishing.get();
            confirming.get();
            return count * 1e9 / (System.nanoTime() - start);
        }
    }

    private static MqttMessageBuilders.ConnectBuilder client(MqttVersion version) {
        return RawMqtt.client(UUID.randomUUID().toString())
                .protocolVersion(version)
                .properties(RawMqtt.number(MqttProperties.RECEIVE_MAXIMUM, WINDOW));
    }

    /** Counts packets without decoding them, and answers what one read brought with one write. */
    private static Void read(RawMqtt client, int count, boolean acknowledges, IntConsumer arrived) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
        for (int left = count; left > 0; buffer.compact()) {
            int read = client.input().read(buffer.array(), buffer.position(), buffer.remaining());
            if (read < 0) {
                throw new EOFException("the broker hung up with " + left + " packets to go");
            }
            buffer.limit(buffer.position() + read).position(0);
            FieldWriter pubacks = new FieldWriter();
            int whole = 0;
            for (; buffer.remaining() >= 4; whole++) {
                int first = buffer.get(buffer.position() + 1);
                int body = buffer.position() + (first < 0 ? 3 : 2);
                int end = body + (first < 0 ? (first & 0x7F) | buffer.get(buffer.position() + 2) << 7 : first);
                if (end > buffer.limit()) {
                    break;
                }
                if (buffer.get(buffer.position()) != (acknowledges ? 0x32 : 0x40)
                        || (!acknowledges && end - body > 2 && buffer.get(body + 2) != 0)) {
                    throw new IOException("expected only messages at QoS 1, and their PUBACKs without a reason");
                }
                if (acknowledges) {
                    pubacks.uint16(0x4002).uint16(buffer.getShort(body + 2 + TOPIC.length()));
                }
                buffer.position(end);
            }
            if (pubacks.size() > 0) {
                client.send(pubacks.toBytes());
            }
            left -= whole;
            arrived.accept(whole);
        }
        return null;
    }

    private static FutureTask<Void> inBackground(Callable<Void> work) {
        FutureTask<Void> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }
}
