package mqsh.server.net;

import io.netty.channel.Channel;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Bounds what all sockets together hold in one direction. Past the limit, those that have gone longest without
 * progress are closed, so that stalled clients make way for working ones. If none has stalled, the one that has held
 * its bytes longest goes, so that a crowd cannot push out a newcomer.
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

    /** It ends with the socket. */
    public Share shareFor(Channel socket) {
        Share share = new Share(SocketEnds.of(socket));
        socket.closeFuture().addListener(closed -> share.release());
        return share;
    }

    public final class Share {
        private final SocketEnds link;
        private long bytes;
        private long progressedAtNanos;

        private Share(SocketEnds link) {
            this.link = link;
        }

        /** The socket has made progress, and now holds this much. It is never the one that this call closes. */
        public void hold(long heldBytes) {
            if (heldBytes <= FREE_BYTES || !link.channel().isActive()) {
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
            notices.accept("closing " + link.name() + ", which holds " + bytes + " bytes of " + contents
                    + ": all connections together may hold " + limitBytes);
            release();
            SocketEnds.drop(link.channel());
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
