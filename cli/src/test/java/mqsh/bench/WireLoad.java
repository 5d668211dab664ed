package mqsh.bench;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.testing.RawAmqp;

/** A client that writes 1,000 publishes at a time and only counts what comes back, so that the broker is the limit. */
record WireLoad(BenchTarget broker, String exchange, List<String> keys, int bodyBytes, boolean persistent) {
    static final int BATCH = 1000;

    /** How far the publisher may run ahead of the consumer. */
    private static final int WINDOW_BATCHES = 20;

    private interface BatchArrived {
        void upTo(int count) throws IOException;
    }

    /** Messages a second from the first publish to the last delivery, with one consumer and automatic acks. */
    double throughRate(String queue, int count) throws Exception {
        int batches = Math.max(1, count / BATCH);
        byte[] batch = batch();
        Semaphore window = new Semaphore(WINDOW_BATCHES);
        try (RawAmqp consumer = open();
                RawAmqp publisher = open()) {
            consumer.send(RawAmqp.consume(queue, true)).expect(60, 21);
            long start = System.nanoTime();
            FutureTask<Void> publishing = new FutureTask<>(() -> {
                for (int i = 0; i < batches; i++) {
                    window.acquire();
                    publisher.send(batch);
                }
                return null;
            });
            new Thread(publishing).start();
            countBodies(consumer.in, batches * BATCH, arrived -> window.release());
            double rate = batches * BATCH * 1e9 / (System.nanoTime() - start);
            publishing.get();
            return rate;
        }
    }

    /** Publishes, and waits for the confirm of every message. */
    void fill(int count) throws IOException {
        byte[] batch = batch();
        try (RawAmqp publisher = open()) {
            publisher.send(RawAmqp.confirmSelect()).expect(85, 11);
            long confirmed = 0;
            for (long sent = BATCH; sent <= count; sent += BATCH) {
                publisher.send(batch);
                long needed = sent + BATCH > count ? sent : sent - WINDOW_BATCHES * BATCH;
                while (confirmed < needed) {
                    confirmed = Math.max(confirmed, publisher.expect(60, 80).int64());
                }
            }
        }
    }

    void drain(String queue, int count) throws IOException {
        try (RawAmqp consumer = open()) {
            consumer.send(RawAmqp.consume(queue, true)).expect(60, 21);
            countBodies(consumer.in, count, arrived -> {});
        }
    }

    /** Messages a second from the start of a stream, with one acknowledgement for each batch. */
    double streamRate(String stream, int count) throws IOException {
        FieldTable fromFirst =
                FieldTable.builder().put("x-stream-offset", "first").build();
        try (RawAmqp reader = open()) {
            reader.send(RawAmqp.qos(WINDOW_BATCHES * BATCH, false)).expect(60, 11);
            long start = System.nanoTime();
            reader.send(RawAmqp.method(
                    1,
                    60,
                    20,
                    m -> m.uint16(0)
                            .shortString(stream)
                            .shortString("c")
                            .octet(0)
                            .table(fromFirst)));
            countBodies(
                    reader.in,
                    count,
                    arrived -> reader.send(
                            RawAmqp.method(1, 60, 80, m -> m.int64(arrived).octet(1))));
            return count * 1e9 / (System.nanoTime() - start);
        }
    }

    private RawAmqp open() throws IOException {
        return RawAmqp.open(broker.amqpPort(), broker.vhost());
    }

    private byte[] batch() {
        FieldWriter batch = new FieldWriter();
        for (int i = 0; i < BATCH; i++) {
            batch.bytes(RawAmqp.publish(exchange, keys.get(i % keys.size()), new byte[bodyBytes], persistent));
        }
        return batch.toBytes();
    }

    private void countBodies(InputStream in, int count, BatchArrived batch) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
        for (int arrived = 0; arrived < count; buffer.compact()) {
            int read = in.read(buffer.array(), buffer.position(), buffer.remaining());
            if (read < 0) {
                throw new EOFException("the broker hung up after " + arrived + " messages");
            }
            buffer.limit(buffer.position() + read).position(0);
            while (buffer.remaining() > 7 && buffer.remaining() >= 8 + buffer.getInt(buffer.position() + 3)) {
                int size = buffer.getInt(buffer.position() + 3);
                if (buffer.get(buffer.position()) == 3 && size == bodyBytes && ++arrived % BATCH == 0) {
                    batch.upTo(arrived);
                }
                buffer.position(buffer.position() + 8 + size);
            }
        }
    }
}
