package mqsh.server.amqp1;

import java.util.ArrayDeque;
import java.util.function.Supplier;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * What a connection published while the broker had an alarm, with credit that it had been given before. These wait here
 * unconfirmed, so that the connection's other frames can still be read.
 */
final class ParkedMessages {
    private static final int MAX_BYTES =
            (int) Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 64);
    private static final int OVERHEAD_BYTES = 128;

    private record Parked(AttachedLink link, int bytes, boolean settled, Runnable publish) {}

    private final Supplier<@Nullable String> alarm;
    private final ArrayDeque<Parked> waiting = new ArrayDeque<>(1);
    private long bytes;
    private int settled;

    ParkedMessages(Supplier<@Nullable String> alarm) {
        this.alarm = alarm;
    }

    boolean isNeeded() {
        return !waiting.isEmpty() || alarm.get() != null;
    }

    void add(AttachedLink link, int size, boolean isSettled, Runnable publish) {
        Parked message = new Parked(link, size + OVERHEAD_BYTES, isSettled, publish);
        waiting.add(message);
        count(message, 1);
    }

    long bytes() {
        return bytes;
    }

    boolean mayGoOn() {
        return !waiting.isEmpty() && alarm.get() == null;
    }

    void publishFirst() {
        Parked first = waiting.remove();
        count(first, -1);
        first.link().session.guarded(first.link(), first.publish());
    }

    /**
     * Whether this frame must wait. A sender keeps no copy of a pre-settled message, so its link must not end while one
     * is parked.
     */
    boolean holdsUp(@Nullable Object performative) {
        return performative instanceof Transfer
                ? bytes > MAX_BYTES
                : settled > 0
                        && (performative instanceof Detach
                                || performative instanceof End
                                || performative instanceof Close);
    }

    void forget(AttachedLink link) {
        waiting.stream().filter(message -> message.link().equals(link)).forEach(message -> count(message, -1));
        waiting.removeIf(message -> message.link().equals(link));
    }

    private void count(Parked message, int sign) {
        bytes += (long) sign * message.bytes();
        settled += message.settled() ? sign : 0;
    }
}
