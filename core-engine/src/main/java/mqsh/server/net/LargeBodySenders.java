package mqsh.server.net;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import mqsh.store.BodiesInFlight;

/**
 * The sockets that are sending large bodies. A socket that stalls is closed if other clients' large messages wait
 * because of it.
 */
final class LargeBodySenders {
    private static final int STALLED_AFTER_SECONDS = 10;

    private static final class Sender {
        int bodies;
        long progressedAtNanos = System.nanoTime();
    }

    private final BodiesInFlight inFlight;
    private final Runnable freed;
    private final Consumer<String> notices;
    private final Map<Outgoing, Sender> stalestFirst = new LinkedHashMap<>();

    LargeBodySenders(BodiesInFlight inFlight, Runnable freed, Consumer<String> notices) {
        this.inFlight = inFlight;
        this.freed = freed;
        this.notices = notices;
    }

    void began(Outgoing socket, byte[] body) {
        inFlight.add(body);
        stalestFirst.computeIfAbsent(socket, unused -> new Sender()).bodies++;
    }

    void progressed(Outgoing socket) {
        Sender sender = stalestFirst.remove(socket);
        if (sender != null) {
            sender.progressedAtNanos = System.nanoTime();
            stalestFirst.put(socket, sender);
        }
    }

    void finished(Outgoing socket, byte[] body) {
        inFlight.remove(body);
        stalestFirst.computeIfPresent(socket, (unused, sender) -> --sender.bodies == 0 ? null : sender);
        freed.run();
    }

    void closeStalled(boolean othersWait) {
        while (!stalestFirst.isEmpty() && inFlight.isFull()) {
            Map.Entry<Outgoing, Sender> stalest =
                    stalestFirst.entrySet().iterator().next();
            boolean stalled =
                    System.nanoTime() - stalest.getValue().progressedAtNanos > SECONDS.toNanos(STALLED_AFTER_SECONDS);
            if (!inFlight.isOverfull() && !(othersWait && stalled)) {
                return;
            }
            Outgoing socket = stalest.getKey();
            stalestFirst.remove(socket);
            notices.accept("closing " + socket.name() + ", which does not read the large messages that it was sent");
            socket.abandon();
        }
    }
}
