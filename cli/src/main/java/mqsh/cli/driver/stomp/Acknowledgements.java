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

/** What has become of the messages that a reader was handed, and how much of that the server knows. */
final class Acknowledgements {
    /** What an ACK or a NACK must say of a message. */
    record Handle(long tag, String id, String subscription) {}

    private final StompLink link;
    private final boolean cumulative;
    private final Map<Long, Handle> held = new HashMap<>();
    private final SortedMap<Long, Handle> skipped = new TreeMap<>();
    private final ArrayDeque<Handle> unsent = new ArrayDeque<>();
    private long acknowledged;
    private volatile long confirmed;

    /** @param cumulative an ACK covers all before it, so none may follow a message that is to stay */
    Acknowledgements(StompLink link, boolean cumulative) {
        this.link = link;
        this.cumulative = cumulative;
    }

    /** Tags count from 1. */
    void hold(long tag, Frame message) {
        String id = link.version() == StompVersion.V1_2 ? message.header("ack") : null;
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

    /** Returns how many are skipped by now. */
    int skip(long tag) {
        Handle handle = held.remove(tag);
        if (handle != null) {
            skipped.put(tag, handle);
        }
        return skipped.size();
    }

    /** How many are neither acknowledged nor skipped. */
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

    /** Those that are to stay in the queue, in their order. */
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

    /** The oldest that are unsent, which the caller now sends. */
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

    /** Makes the frame ask for a receipt, which confirms all that have been taken. */
    void confirmBy(Frame frame) {
        long upTo = acknowledged - unsent.size();
        link.onReceipt(frame, () -> confirmed = upTo);
    }

    void confirmAll() {
        confirmed = acknowledged;
    }

    Frame frame(Command command, Handle handle) {
        return link.version() == StompVersion.V1_2
                ? Frame.of(command, "id", handle.id())
                : Frame.of(command, "message-id", handle.id(), "subscription", handle.subscription());
    }
}
