package mqsh.cli.driver.mqtt;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import mqsh.cli.error.CancelledException;
import mqsh.cli.support.Deadline;
import mqsh.mqtt.Publication;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the messages that have arrived on one connection. While it is full the connection is not read, so nothing is
 * dropped.
 */
final class MqttInbox {
    private static final long MAX_BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 512;

    /** @param packetId 0 at QoS 0 */
    record Arrival(Publication publication, int packetId, boolean again, long atMillis) {
        private long bytes() {
            return (long) OVERHEAD_BYTES + publication.body().length;
        }
    }

    private final ArrayDeque<Arrival> arrivals = new ArrayDeque<>();
    private long bytes;
    private long qos0Bytes;
    private boolean ended;
    private boolean closed;
    private @Nullable Qos0Rescue rescue;

    /** Called on the connection's reading thread. Blocks while the buffer is full. */
    synchronized void put(Arrival arrival) throws InterruptedException {
        while (isFull()) {
            wait();
        }
        qos0Bytes += arrival.packetId() == 0 ? arrival.bytes() : 0;
        if (closed) {
            drop(arrival);
            return;
        }
        arrivals.add(arrival);
        bytes += arrival.bytes();
        notifyAll();
    }

    /** Null if nothing came in time, or the connection has ended. */
    synchronized @Nullable Arrival poll(Duration wait) {
        try {
            for (Deadline end = Deadline.after(wait); arrivals.isEmpty() && !ended && !end.passed(); ) {
                TimeUnit.NANOSECONDS.timedWait(this, end.remaining().toNanos());
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
        Arrival first = arrivals.poll();
        if (first != null) {
            bytes -= first.bytes();
            notifyAll();
        }
        return first;
    }

    /** While it is, the connection is not read. */
    synchronized boolean isFull() {
        return bytes > MAX_BYTES && !closed;
    }

    synchronized int size() {
        return arrivals.size();
    }

    /** No more will arrive. */
    synchronized void end() {
        ended = true;
        notifyAll();
    }

    /**
     * Stops buffering. The broker keeps the unacknowledged QoS 1 messages, and QoS 0 messages go to the rescue file, if
     * there is one.
     */
    synchronized void close() {
        closed = true;
        arrivals.forEach(this::drop);
        arrivals.clear();
        notifyAll();
    }

    /** Sets where the QoS 0 messages go that are never handed out. Call it before {@link #close}. */
    synchronized void rescueTo(Qos0Rescue file) {
        rescue = file;
    }

    /** Null if there is none, or nothing more can arrive. */
    synchronized @Nullable Qos0Rescue activeRescue() {
        return ended ? null : rescue;
    }

    /** How much has arrived at QoS 0 in all. */
    synchronized long qos0Bytes() {
        return qos0Bytes;
    }

    /** Saves and reports the rescued messages. Call it once the connection has ended. */
    synchronized void finishRescue() {
        if (rescue != null) {
            rescue.finish();
        }
    }

    private void drop(Arrival arrival) {
        if (rescue != null && arrival.packetId() == 0) {
            rescue.add(TopicSource.messageOf(arrival.publication()));
        }
    }
}
