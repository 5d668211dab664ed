package mqsh.server.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import mqsh.model.FieldWriter;

/** The bytes that a connection sends when the batch ends, and whether its client is keeping up with them. */
public final class Outgoing {
    /** Deliveries pause when this much is waiting for the client to read it. */
    private static final int WINDOW_BYTES = 512 << 10;

    /** A client that asks for answers and does not read them is no longer read from past this. */
    private static final int BACKLOG_BYTES =
            (int) Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private final Channel channel;
    private final BrokerLoop loop;
    private final Runnable drained;
    private final BufferBudget.Share share;
    private final Runnable flush = this::flush;
    private final FieldWriter buffer = new FieldWriter();
    private long unsentBytes;
    private boolean flushPending;
    private boolean starved;
    private boolean closing;

    /** {@code drained} runs when there is room again after {@link #hasRoom} or {@link #isBacklogged} said otherwise. */
    public Outgoing(Channel channel, BrokerLoop loop, Runnable drained) {
        this.channel = channel;
        this.loop = loop;
        this.drained = drained;
        this.share = loop.output().shareFor(channel);
    }

    /** Whatever is written here goes out when the batch ends. */
    public FieldWriter buffer() {
        if (!flushPending) {
            flushPending = true;
            loop.flushLater(flush);
        }
        return buffer;
    }

    public boolean hasRoom() {
        return isBelow(WINDOW_BYTES);
    }

    boolean isBacklogged() {
        return !isBelow(BACKLOG_BYTES);
    }

    /** Closes the socket once what is written has been sent. */
    public void close() {
        closing = true;
        buffer();
    }

    private boolean isBelow(int limit) {
        boolean below = buffer.size() + unsentBytes < limit;
        starved |= !below;
        return below;
    }

    private void flush() {
        flushPending = false;
        int size = buffer.size();
        ByteBuf bytes;
        try {
            bytes = channel.alloc().ioBuffer(size).writeBytes(buffer.array(), 0, size);
        } catch (OutOfMemoryError e) {
            // The client must not go on as if it had been sent these bytes.
            Link.drop(channel);
            throw e;
        } finally {
            buffer.clear();
        }
        unsentBytes += size;
        channel.writeAndFlush(bytes).addListener(closing ? ChannelFutureListener.CLOSE : written -> sent(size));
        share.hold(unsentBytes);
    }

    private void sent(int size) {
        unsentBytes -= size;
        share.hold(unsentBytes);
        if (starved && unsentBytes < WINDOW_BYTES / 2 && channel.isActive()) {
            starved = false;
            drained.run();
            loop.endBatchSoon();
        }
    }
}
