package mqsh.server.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.Future;
import java.nio.ByteBuffer;
import java.util.function.Function;
import mqsh.broker.session.Client;
import mqsh.broker.session.Transport;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import org.jspecify.annotations.Nullable;

/** What connections of every protocol share: the login time-out, heartbeats, flow control on reading, and closing. */
public abstract class Connection extends SimpleChannelInboundHandler<ByteBuf> implements Transport {
    private static final int LOGIN_SECONDS = 10;
    private static final int GOODBYE_SECONDS = 30;

    /** A connection whose last turn took this much work waits for the scheduler when many others are active. */
    private static final int HEAVY_UNITS = 1024;

    private static final int PROBE_MILLIS = 2000;

    protected final BrokerLoop loop;
    protected final SocketEnds ends;
    protected final Outgoing outgoing;
    protected final Scheduler scheduler;
    private final Channel socket;
    private final BufferBudget.Share share;
    private Future<?> deadline;
    private @Nullable Client client;
    private long silenceMillis;
    private long beatMillis;
    private boolean closed;
    private boolean inLine;
    private boolean heavy;

    @SuppressWarnings("this-escape") // Both callbacks run later, on the thread that runs this.
    protected Connection(Channel socket, BrokerLoop loop) {
        super(ByteBuf.class);
        this.socket = socket;
        this.loop = loop;
        this.scheduler = loop.broker().scheduler();
        this.ends = SocketEnds.of(socket);
        this.share = loop.input().shareFor(socket);
        this.outgoing = new Outgoing(socket, loop, this::drained);
        this.deadline = socket.eventLoop().schedule(this::drop, LOGIN_SECONDS, SECONDS);
    }

    protected abstract void append(ByteBuffer input);

    /** Handles what has been appended, and returns whether to go on reading from the socket. */
    protected abstract boolean handleInput();

    protected abstract void sendHeartbeat();

    /** The memory taken by input that is not yet handled, or not yet whole. */
    protected abstract long heldBytes();

    @Override
    protected final void channelRead0(ChannelHandlerContext context, ByteBuf input) {
        if (!closed) {
            append(input.nioBuffer());
            if (heavy && scheduler.isCrowded()) {
                socket.config().setAutoRead(false);
                share.hold(heldBytes());
                awaitTurn();
            } else {
                process();
            }
        }
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) {
        deadline.cancel(false);
        closed = true;
        leave();
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause instanceof Error) {
            loop.report(cause);
        }
        drop();
    }

    @Override
    public final void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent idle && idle.state() == IdleState.WRITER_IDLE) {
            if (outgoing.hasRoom()) {
                sendHeartbeat();
            }
        } else if (event instanceof IdleStateEvent && (client == null || !client.isBlocked())) {
            fellSilent();
        }
    }

    /** The client's heartbeats have stopped. */
    protected void fellSilent() {
        drop();
    }

    @Override
    public final String name() {
        return ends.name();
    }

    @Override
    public void unblocked() {
        // Restarts the heartbeat time-out, because the client's heartbeats were not read while it was blocked.
        watchHeartbeats(silenceMillis, beatMillis);
        socket.eventLoop().execute(this::process);
    }

    @Override
    public final void declared() {
        proceedLater();
    }

    protected final boolean isClosed() {
        return closed;
    }

    /** Replaces this connection with one of another protocol, which gets the socket and the bytes that have arrived. */
    protected final void handOver(Function<Channel, Connection> protocol, ByteBuffer arrived) {
        Connection next = protocol.apply(socket);
        deadline.cancel(false);
        closed = true;
        socket.pipeline().replace(this, null, next);
        next.append(arrived);
        // The new connection starts in a later turn, because this connection's turn is still running.
        next.awaitTurn();
    }

    /** The login is complete. */
    protected final void admit(Client admitted) {
        client = admitted;
        deadline.cancel(false);
    }

    /** Whether the next frame must wait: for an alarm, the disk, or the client to read what it has asked for. */
    protected final boolean isHeldBack() {
        return client != null && (client.isBlocked() || client.isAwaitingDisk() || outgoing.isBacklogged());
    }

    /**
     * Call before each frame. If it returns true, stop reading: the turn is over, and the connection gets another after
     * the others.
     */
    protected final boolean yieldsTurn() {
        boolean over = scheduler.turnIsOver();
        if (over) {
            awaitTurn();
        }
        scheduler.spend(1);
        return over;
    }

    /** Resumes handling input once {@link mqsh.store.BodiesInFlight} is no longer full. */
    protected final void awaitBodiesSent() {
        loop.broker().alarm().whenBodiesAreSent(new Job(scheduler, this::proceedLater));
    }

    /** Call before each publish. If it returns a reason, stop reading. */
    protected final @Nullable String blockIfAlarmed() {
        String reason = client == null ? null : client.blockIfAlarmed();
        if (reason != null && beatMillis == 0) {
            // While a socket is not read, only a failed write shows that its client has gone, so heartbeats are sent.
            watchIdleness(0, PROBE_MILLIS);
        }
        return reason;
    }

    /**
     * Closes the socket after {@code clientSilenceMillis} without input, and sends a heartbeat after
     * {@code ownSilenceMillis} without output. Zero turns either off.
     */
    protected final void watchHeartbeats(long clientSilenceMillis, long ownSilenceMillis) {
        silenceMillis = clientSilenceMillis;
        beatMillis = ownSilenceMillis;
        watchIdleness(silenceMillis, beatMillis);
    }

    private void watchIdleness(long readMillis, long writeMillis) {
        if (socket.pipeline().get(IdleStateHandler.class) != null) {
            socket.pipeline().remove(IdleStateHandler.class);
        }
        if (readMillis > 0 || writeMillis > 0) {
            socket.pipeline().addFirst(new IdleStateHandler(readMillis, writeMillis, 0, MILLISECONDS));
        }
    }

    /** Closes the socket after what is already written. */
    protected final void hangUp() {
        closed = true;
        leave();
        outgoing.close();
        dropSoon();
    }

    /** Closes the client in the broker, which requeues its messages. The socket stays open. */
    protected void leave() {
        Client leaving = client;
        client = null;
        if (leaving != null) {
            leaving.close();
            loop.endBatchSoon();
        }
    }

    /**
     * Closes the socket after 30 seconds. Until then it is still read, so that the client can finish writing and close
     * first, as on RabbitMQ.
     */
    protected final void dropSoon() {
        proceedLater();
        deadline.cancel(false);
        deadline = socket.eventLoop().schedule(this::drop, GOODBYE_SECONDS, SECONDS);
    }

    private void drained() {
        if (client != null) {
            client.resume();
        }
        proceedLater();
    }

    private void proceedLater() {
        if (!socket.config().isAutoRead()) {
            socket.eventLoop().execute(this::process);
        }
    }

    private void awaitTurn() {
        if (!inLine) {
            inLine = true;
            scheduler.awaitTurn(() -> {
                inLine = false;
                process();
            });
            loop.endBatchSoon();
        }
    }

    private void process() {
        if (loop.isRunning() && !inLine) {
            loop.endBatchSoon();
            scheduler.beginTurn();
            long spentBefore = scheduler.spent();
            socket.config().setAutoRead(closed || handleInput());
            heavy = scheduler.spent() - spentBefore > HEAVY_UNITS;
            share.hold(heldBytes());
        }
    }

    private void drop() {
        SocketEnds.drop(socket);
    }
}
