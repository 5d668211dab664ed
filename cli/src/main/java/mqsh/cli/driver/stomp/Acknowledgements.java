package mqsh.cli.driver.stomp;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Version;

/** What has become of the messages that a reader was handed, and how much of that the server knows. */
final class Acknowledgements {
    /** What an ACK or a NACK must say of a message. */
    record Handle(long tag, String id, String subscription) {}

    private final StompLink link;
    private final boolean cumulative;
    private final Map<Long, Handle> held = new HashMap<>();
    private final Map<Long, Handle> skipped = new HashMap<>();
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
        String id = link.version() == Version.V1_2 ? message.header("ack") : null;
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

    /** Sends the oldest ACKs, and returns what they were for. The last asks for a receipt, which confirms them all. */
    List<Handle> send(int count, UnaryOperator<Handle> spelling) {
        List<Handle> sent = new ArrayList<>(count);
        while (sent.size() < count) {
            Handle handle = unsent.remove();
            sent.add(handle);
            Frame ack = frame(Command.ACK, spelling.apply(handle));
            if (sent.size() == count) {
                long upTo = acknowledged - unsent.size();
                link.onReceipt(ack, () -> confirmed = upTo);
            }
            link.send(ack);
        }
        return sent;
    }

    Frame frame(Command command, Handle handle) {
        return link.version() == Version.V1_2
                ? Frame.of(command, "id", handle.id())
                : Frame.of(command, "message-id", handle.id(), "subscription", handle.subscription());
    }
}
