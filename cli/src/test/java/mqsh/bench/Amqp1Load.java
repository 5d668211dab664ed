package mqsh.bench;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import mqsh.amqp1.Addresses;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;

/**
 * An AMQP 1.0 client that writes as many transfers at once as its credit allows, and only counts what comes back, so
 * that the broker is the limit.
 *
 * @param numbered each message has an id and an application property that differ from those of the one before
 */
record Amqp1Load(BenchTarget broker, int bodyBytes, boolean settled, boolean numbered) {
    private static final int BATCH = 1000;

    /** How far the publisher may run ahead of the consumer, and the consumer's credit. */
    private static final int WINDOW = 20 * BATCH;

    /** Stands for each number that differs from message to message. */
    private static final int MARK = 0x7A7B7C7D;

    private static final int TRANSFER = 0x14;

    /** Messages a second from the first transfer to the last delivery. */
    double throughRate(String queue, int wanted) throws Exception {
        int count = Math.max(1, wanted / BATCH) * BATCH;
        Semaphore window = new Semaphore(WINDOW);
        SenderSettleMode mode = settled ? SenderSettleMode.SETTLED : SenderSettleMode.UNSETTLED;
        try (RawAmqp1 consumer = open();
                RawAmqp1 publisher = open()) {
            consumer.send(RawAmqp1.receiver(0, Addresses.ofQueue(queue)).setSenderSettleMode(mode))
                    .expect(Attach.class);
            consumer.send(RawAmqp1.flow(0, 0, WINDOW));
            publisher
                    .send(RawAmqp1.sender(0, Addresses.ofQueue(queue)).setSenderSettleMode(mode))
                    .expect(Attach.class);
            long start = System.nanoTime();
            FutureTask<Boolean> publishing = new FutureTask<>(() -> publish(publisher, count, window));
            new Thread(publishing).start();
            consume(consumer, count, window);
            publishing.get();
            double rate = count * 1e9 / (System.nanoTime() - start);
            consumer.detach(0);
            return rate;
        }
    }

    private RawAmqp1 open() throws IOException {
        return RawAmqp1.open(broker.amqpPort(), broker.vhost());
    }

    private boolean publish(RawAmqp1 publisher, int count, Semaphore window) throws IOException, InterruptedException {
        byte[] frame = template();
        int[] marks = IntStream.range(0, frame.length - 3)
                .filter(at -> ByteBuffer.wrap(frame).getInt(at) == MARK)
                .toArray();
        ByteBuffer batch = ByteBuffer.allocate(BATCH * frame.length);
        long creditUntil = 0;
        long windowUntil = 0;
        long accepted = settled ? count : 0;
        for (int sent = 0; sent < count || accepted < count; ) {
            int allowed = (int) Math.min(BATCH, Math.min(count, Math.min(creditUntil, windowUntil)) - sent);
            if (allowed > 0) {
                window.acquire(allowed);
                batch.clear();
                for (int end = sent + allowed; sent < end; sent++) {
                    for (int mark : marks) {
                        ByteBuffer.wrap(frame).putInt(mark, sent);
                    }
                    batch.put(frame);
                }
                publisher.socket().getOutputStream().write(batch.array(), 0, batch.position());
                continue;
            }
            Object answer = publisher.next().performative();
            if (answer instanceof Flow flow) {
                windowUntil = flow.getNextIncomingId() + flow.getIncomingWindow();
                creditUntil = flow.hasHandle() ? flow.getDeliveryCount() + flow.getLinkCredit() : creditUntil;
            } else if (answer instanceof Disposition outcome && outcome.getState() instanceof Accepted) {
                accepted += outcome.hasLast() ? outcome.getLast() - outcome.getFirst() + 1 : 1;
            } else {
                throw new IOException("the broker answered " + answer);
            }
        }
        return true;
    }

    private byte[] template() {
        Data body = new Data(new byte[bodyBytes]);
        return RawAmqp1.frame(
                RawAmqp1.transfer(0, MARK)
                        .setDeliveryTag(ByteBuffer.allocate(4).putInt(MARK).array())
                        .setSettled(settled),
                numbered
                        ? RawAmqp1.message(
                                new Properties().setMessageId(UnsignedLong.valueOf(MARK)),
                                new ApplicationProperties(Map.of("n", MARK)),
                                body)
                        : RawAmqp1.message(body));
    }

    private void consume(RawAmqp1 consumer, int count, Semaphore window) throws IOException {
        InputStream in = consumer.socket().getInputStream();
        ByteBuffer buffer = ByteBuffer.allocate(1 << 20);
        for (int arrived = 0; arrived < count; buffer.compact()) {
            int read = in.read(buffer.array(), buffer.position(), buffer.remaining());
            if (read < 0) {
                throw new EOFException("the broker hung up after " + arrived + " messages");
            }
            buffer.limit(buffer.position() + read).position(0);
            while (buffer.remaining() >= 8 && buffer.remaining() >= buffer.getInt(buffer.position())) {
                int size = buffer.getInt(buffer.position());
                if (size > bodyBytes && buffer.get(buffer.position() + 10) == TRANSFER && ++arrived % BATCH == 0) {
                    finishBatch(consumer, arrived);
                    window.release(BATCH);
                }
                buffer.position(buffer.position() + size);
            }
        }
    }

    private void finishBatch(RawAmqp1 consumer, int arrived) throws IOException {
        if (!settled) {
            consumer.send(RawAmqp1.disposition(arrived - BATCH, Accepted.getInstance())
                    .setLast(arrived - 1));
        }
        consumer.send(RawAmqp1.flow(0, arrived, WINDOW));
    }
}
