package mqsh.cli.driver.stomp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.StompVersion;

/**
 * Tracks each delivered message: still held, skipped, acknowledged with the ACK not yet sent, or confirmed by a
 * receipt.
 */
final class Acknowledgements {
    /** The values by which an ACK or a NACK names one message. */
    record Handle(long tag, String id, String subscription) {}

    private final StompClientConnection connection;
    private final boolean cumulative;
    private final Map<Long, Handle> held = new HashMap<>();
    private final SortedMap<Long, Handle> skipped = new TreeMap<>();
    private final ArrayDeque<Handle> unsent = new ArrayDeque<>();
    private long acknowledged;
    private volatile long confirmed;

    /** @param cumulative an ACK also covers all earlier messages, so none may be sent after a message that must stay */
    Acknowledgements(StompClientConnection connection, boolean cumulative) {
        this.connection = connection;
        this.cumulative = cumulative;
    }

    /** Tags count from 1. */
    void hold(long tag, Frame message) {
        String id = connection.version() == StompVersion.V1_2 ? message.header("ack") : null;
        held.put(
                tag,
                new Handle(
                        tag, id == null ? message.header("message-id", "") : id, message.header("subscription", "")));
    }

    void acknowledge(long tag) {
        Handle handle = held.containsKey(tag) ? held.remove(tag) : skipped.remove(tag);
        if (handle != null && (!cumulative || tag == acknowledged + 1)) {
            acknowledged++;
            unsent.add(handle);
        }
    }

    /** Leaves the message unacknowledged, and returns how many messages have been skipped so far. */
    int skip(long tag) {
        Handle handle = held.remove(tag);
        if (handle != null) {
            skipped.put(tag, handle);
        }
        return skipped.size();
    }

    /** How many messages are neither acknowledged nor skipped. */
    int held() {
        return held.size();
    }

    int skipped() {
        return skipped.size();
    }

    int unsent() {
        return unsent.size();
    }

    long confirmed() {
        return confirmed;
    }

    boolean allConfirmed() {
        return confirmed == acknowledged;
    }

    /** The messages that must stay in the queue, in the order of their delivery. */
    List<Handle> left() {
        return Stream.concat(held.values().stream(), skipped.values().stream())
                .sorted(Comparator.comparingLong(Handle::tag))
                .toList();
    }

    /** The lowest tag of a message that the server is not to remove yet. */
    long firstUnremoved() {
        return Stream.concat(held.values().stream(), unsent.stream())
                .mapToLong(Handle::tag)
                .reduce(skipped.isEmpty() ? Long.MAX_VALUE : skipped.firstKey(), Math::min);
    }

    /** Removes and returns the oldest unsent acknowledgements, which the caller must send. */
    List<Handle> take(int count) {
        List<Handle> taken = new ArrayList<>(count);
        while (taken.size() < count) {
            taken.add(unsent.remove());
        }
        return taken;
    }

    List<Frame> oneEach(List<Handle> handles) {
        return handles.stream().map(handle -> frame(Command.ACK, handle)).toList();
    }

    /** Makes the frame ask for a receipt, which confirms every acknowledgement that {@link #take} has returned. */
    void confirmBy(Frame frame) {
        long upTo = acknowledged - unsent.size();
        connection.onReceipt(frame, () -> confirmed = upTo);
    }

    void confirmAll() {
        confirmed = acknowledged;
    }

    Frame frame(Command command, Handle handle) {
        return connection.version() == StompVersion.V1_2
                ? Frame.of(command, "id", handle.id())
                : Frame.of(command, "message-id", handle.id(), "subscription", handle.subscription());
    }
}
