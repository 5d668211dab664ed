package mqsh.server.net;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Limits the memory that all sockets together hold in one direction. Past the limit, the socket that has been stalled
 * longest is closed. If none has stalled, the one that has held its bytes longest is closed, so that many old
 * connections cannot push out a new one.
 */
public final class BufferBudget {
    /** A socket that holds less is not worth closing, and costs no bookkeeping. */
    private static final int FREE_BYTES = 8 << 10;

    private static final long STALLED_AFTER_NANOS = 1_000_000_000;

    private final String contents;
    private final long limitBytes;
    private final Consumer<String> notices;
    private final Set<Share> stalestFirst = new LinkedHashSet<>();
    private final Set<Share> oldestFirst = new LinkedHashSet<>();
    private long totalBytes;

    BufferBudget(String contents, long limitBytes, Consumer<String> notices) {
        this.contents = contents;
        this.limitBytes = limitBytes;
        this.notices = notices;
    }

    /** The share is released when the socket closes. */
    public Share shareFor(Channel socket) {
        Share share = new Share(SocketEnds.of(socket));
        socket.closeFuture().addListener(closed -> share.release());
        return share;
    }

    public final class Share {
        private final SocketEnds ends;
        private long bytes;
        private long progressedAtNanos;

        private Share(SocketEnds ends) {
            this.ends = ends;
        }

        /**
         * Records that the socket has made progress and now holds this much. This may close other sockets, but never
         * this one.
         */
        public void hold(long heldBytes) {
            if (heldBytes <= FREE_BYTES || !ends.channel().isActive()) {
                release();
                return;
            }
            totalBytes += heldBytes - bytes;
            bytes = heldBytes;
            progressedAtNanos = System.nanoTime();
            stalestFirst.remove(this);
            stalestFirst.add(this);
            oldestFirst.add(this);
            while (totalBytes > limitBytes && stalestFirst.size() > 1) {
                nextToGo().evict();
            }
        }

        private Share nextToGo() {
            Share stalest = stalestFirst.iterator().next();
            return progressedAtNanos - stalest.progressedAtNanos > STALLED_AFTER_NANOS
                    ? stalest
                    : oldestFirst.stream()
                            .filter(share -> !share.equals(this))
                            .findFirst()
                            .orElseThrow();
        }

        private void evict() {
            notices.accept("closing " + ends.name() + ", which holds " + bytes + " bytes of " + contents
                    + ": all connections together may hold " + limitBytes);
            release();
            SocketEnds.drop(ends.channel());
        }

        private void release() {
            if (bytes > 0) {
                totalBytes -= bytes;
                bytes = 0;
                stalestFirst.remove(this);
                oldestFirst.remove(this);
            }
        }
    }
}
