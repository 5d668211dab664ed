package mqsh.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayDeque;
import mqsh.model.FieldWriter;
import mqsh.store.BodiesInFlight;

/**
 * The bytes that a connection sends when the batch ends, and whether its client is keeping up with them. A large body
 * is not copied here: it is shared with its queues and other connections, and goes to the socket a window at a time.
 */
public final class Outgoing {
    /** Past this many unsent bytes, the client's requests are no longer read. */
    private static final int BACKLOG_BYTES =
            (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    /** What is left to send of some bytes. */
    private static final class Piece {
        final byte[] bytes;
        final int to;
        final boolean shared;
        int from;

        Piece(byte[] bytes, int from, int to, boolean shared) {
            this.bytes = bytes;
            this.from = from;
            this.to = to;
            this.shared = shared;
        }

        boolean endsBody() {
            return shared && to == bytes.length;
        }
    }

    private final Channel channel;
    private final BrokerLoop loop;
    private final Runnable drained;
    private final BufferBudget.Share share;
    private final Runnable flush = this::flush;

    /** The pieces that are sent before the buffer's contents. */
    private final ArrayDeque<Piece> queued = new ArrayDeque<>(1);

    private FieldWriter buffer = new FieldWriter();
    private long queuedBytes;
    private long unsentBytes;
    private boolean flushPending;
    private boolean starved;
    private boolean closing;
    private boolean abandoned;

    /** {@code drained} runs when there is room again after {@link #hasRoom} or {@link #isBacklogged} said otherwise. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future again.
    public Outgoing(Channel channel, BrokerLoop loop, Runnable drained) {
        this.channel = channel;
        this.loop = loop;
        this.drained = drained;
        this.share = loop.output().shareFor(channel);
        channel.closeFuture().addListener(closed -> discard());
    }

    /** Whatever is written here goes out when the batch ends. */
    public FieldWriter buffer() {
        if (!flushPending) {
            flushPending = true;
            loop.flushLater(flush);
        }
        return buffer;
    }

    /** Writes a part of a body. All its parts must be written, in order. */
    public void body(byte[] body, int from, int to) {
        if (body.length < BodiesInFlight.SHARED_FROM_BYTES) {
            buffer().bytes(body, from, to);
            return;
        }
        queueBuffer();
        queue(new Piece(body, from, to, true));
        if (from == 0) {
            loop.senders().began(this, body);
        }
    }

    public boolean hasRoom() {
        return isBelow(loop.windowBytes());
    }

    public boolean isBacklogged() {
        return !isBelow(BACKLOG_BYTES);
    }

    /** Closes the socket once what is written has been sent. */
    public void close() {
        closing = true;
        buffer();
    }

    String name() {
        return SocketEnds.of(channel).name();
    }

    /** Releases all unsent bytes at once and closes the socket, which may take a while with TLS. */
    void abandon() {
        abandoned = true;
        discard();
        SocketEnds.drop(channel);
    }

    private boolean isBelow(int limit) {
        boolean below = buffer.size() + queuedBytes + unsentBytes < limit;
        starved |= !below;
        return below;
    }

    private void queueBuffer() {
        queue(new Piece(buffer().toBytes(), 0, buffer.size(), false));
        buffer.truncate(0);
    }

    private void queue(Piece piece) {
        queued.add(piece);
        queuedBytes += piece.to - piece.from;
    }

    private void flush() {
        flushPending = false;
        if (abandoned || !channel.isActive()) {
            discard();
        } else if (queued.isEmpty() || unsentBytes < loop.windowBytes()) {
            write();
        }
    }

    private void write() {
        ByteBuf bytes;
        try {
            bytes = channel.alloc().ioBuffer((int) Math.min(queuedBytes, loop.windowBytes()) + buffer.size());
            takeQueued(bytes);
            if (queued.isEmpty()) {
                bytes.writeBytes(buffer.array(), 0, buffer.size());
                buffer.clear();
                buffer = buffer.array().length > 4 * loop.windowBytes() ? new FieldWriter() : buffer;
            }
        } catch (OutOfMemoryError e) {
            // The connection is closed, because the client would otherwise miss these bytes without knowing.
            SocketEnds.drop(channel);
            throw e;
        }
        int size = bytes.readableBytes();
        unsentBytes += size;
        channel.writeAndFlush(bytes)
                .addListener(closing && queued.isEmpty() ? ChannelFutureListener.CLOSE : written -> sent(size));
        share.hold(unsentBytes);
    }

    private void takeQueued(ByteBuf out) {
        for (Piece piece; (piece = queued.peek()) != null; ) {
            int left = piece.to - piece.from;
            int length = piece.shared ? Math.max(0, Math.min(left, loop.windowBytes() - out.readableBytes())) : left;
            out.writeBytes(piece.bytes, piece.from, length);
            piece.from += length;
            queuedBytes -= length;
            if (length < left) {
                return;
            }
            queued.remove();
            if (piece.endsBody()) {
                loop.senders().finished(this, piece.bytes);
            }
        }
    }

    private void sent(int size) {
        unsentBytes -= size;
        share.hold(unsentBytes);
        if (!queued.isEmpty()) {
            loop.senders().progressed(this);
            buffer();
        }
        if (starved && queuedBytes + unsentBytes < loop.windowBytes() / 2 && channel.isActive()) {
            starved = false;
            drained.run();
            loop.endBatchSoon();
        }
    }

    private void discard() {
        for (Piece piece; (piece = queued.poll()) != null; ) {
            if (piece.endsBody()) {
                loop.senders().finished(this, piece.bytes);
            }
        }
        queuedBytes = 0;
        buffer.clear();
    }
}
