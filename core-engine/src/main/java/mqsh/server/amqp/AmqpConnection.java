package mqsh.server.amqp;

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
import java.util.Objects;
import mqsh.broker.BrokerException;
import mqsh.broker.Client;
import mqsh.broker.ReplyCode;
import mqsh.broker.Transport;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Link;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** The life of one connection: its handshake, its heartbeats, when it is read from, and how it ends. */
public final class AmqpConnection extends SimpleChannelInboundHandler<ByteBuf> implements Transport {
    private static final int LOGIN_SECONDS = 10;
    private static final int GOODBYE_SECONDS = 3;

    private enum State {
        HEADER,
        START_OK,
        TUNE_OK,
        OPEN,
        RUNNING,
        /** Waiting for connection.close-ok. */
        CLOSING,
        CLOSED
    }

    private final Channel socket;
    private final BrokerLoop loop;
    private final Link link;
    private final Outgoing outgoing;
    private final FrameWriter out;
    private final Handshake handshake;
    private final FrameDecoder decoder = new FrameDecoder();
    private Future<?> deadline;
    private State state = State.HEADER;
    private @Nullable Client client;
    private @Nullable Channels channels;
    private @Nullable Method lastMethod;

    public AmqpConnection(Channel socket, BrokerLoop loop) {
        super(ByteBuf.class);
        this.socket = socket;
        this.loop = loop;
        this.link = Link.of(socket);
        this.outgoing = new Outgoing(socket, loop, this::drained);
        this.out = new FrameWriter(outgoing, 0, Handshake.FRAME_MAX);
        this.handshake = new Handshake(link, out);
        this.deadline = socket.eventLoop().schedule(this::drop, LOGIN_SECONDS, SECONDS);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf input) {
        if (state != State.CLOSED) {
            decoder.append(input);
            process();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        deadline.cancel(false);
        leave(State.CLOSED);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        drop();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent idle && idle.state() == IdleState.WRITER_IDLE) {
            if (outgoing.hasRoom()) {
                out.sendHeartbeat();
            }
        } else if (event instanceof IdleStateEvent && (client == null || !client.isBlocked())) {
            drop();
        }
    }

    @Override
    public String name() {
        return link.name();
    }

    @Override
    public FieldTable details() {
        return handshake.details();
    }

    @Override
    public void disconnected(BrokerException why) {
        fail(why, null);
    }

    @Override
    public void unblocked() {
        if (handshake.clientCan("connection.blocked")) {
            out.send(Method.CONNECTION_UNBLOCKED);
        }
        // The client's heartbeats went unread, which must not count against it.
        watchHeartbeats();
        socket.eventLoop().execute(this::process);
    }

    private void drained() {
        if (channels != null) {
            channels.resume();
        }
        if (!socket.config().isAutoRead()) {
            socket.eventLoop().execute(this::process);
        }
    }

    private void process() {
        if (!loop.isRunning()) {
            return;
        }
        loop.endBatchSoon();
        try {
            socket.config().setAutoRead((state == State.HEADER && !greet()) || handleFrames());
        } catch (BrokerException unreadable) {
            // After a bad frame nothing tells where the next one begins.
            fail(unreadable, null);
            hangUp();
        }
    }

    private boolean greet() {
        if (!decoder.mayBeProtocolHeader()) {
            outgoing.buffer().bytes(FrameDecoder.PROTOCOL_HEADER);
            hangUp();
        } else if (decoder.consumeProtocolHeader()) {
            handshake.start();
            state = State.START_OK;
        }
        return state == State.START_OK;
    }

    /** Returns whether to go on reading from the socket. */
    private boolean handleFrames() {
        for (Frame frame; state != State.CLOSED && (frame = decoder.peek(handshake.frameMax)) != null; ) {
            if (frame.type == Frame.METHOD && state == State.RUNNING && mustWaitBefore(frame)) {
                return false;
            }
            decoder.consume();
            try {
                handle(frame);
                loop.broker().runPending();
            } catch (BrokerException refusal) {
                fail(refusal, channels == null || frame.channel == 0 ? lastMethod : channels.lastMethod());
            } catch (InvalidValueException malformed) {
                fail(ReplyCode.FRAME_ERROR.because(String.valueOf(malformed.getMessage())), null);
            } catch (RuntimeException fault) {
                fail(loop.report(fault), null);
            }
        }
        return true;
    }

    private boolean mustWaitBefore(Frame frame) {
        Client running = Objects.requireNonNull(client);
        if (running.isBlocked() || outgoing.isBacklogged()) {
            return true;
        }
        String reason = frame.is(Method.BASIC_PUBLISH) ? running.blockIfAlarmed() : null;
        if (reason != null && handshake.clientCan("connection.blocked")) {
            out.send(Method.CONNECTION_BLOCKED, blocked -> blocked.shortString(FrameWriter.shortened(reason)));
        }
        return reason != null;
    }

    private void handle(Frame frame) {
        if (frame.channel != 0 && channels != null) {
            channels.handle(frame);
        } else if (frame.channel == 0 && frame.type == Frame.METHOD) {
            lastMethod = frame.method();
            handleMethod(lastMethod, frame);
        } else if (frame.type != Frame.HEARTBEAT && state != State.CLOSING) {
            throw ReplyCode.UNEXPECTED_FRAME.because(
                    "unexpected frame of type " + frame.type + " on channel " + frame.channel);
        }
    }

    private void handleMethod(Method method, Frame frame) {
        if (method == Method.CONNECTION_CLOSE) {
            out.send(Method.CONNECTION_CLOSE_OK);
            hangUp();
        } else if (state == State.CLOSING) {
            if (method == Method.CONNECTION_CLOSE_OK) {
                hangUp();
            }
        } else if (state == State.START_OK && method == Method.CONNECTION_START_OK) {
            handshake.logIn(frame.arguments(), loop.broker().users());
            state = State.TUNE_OK;
        } else if (state == State.TUNE_OK && method == Method.CONNECTION_TUNE_OK) {
            handshake.tune(frame.arguments());
            watchHeartbeats();
            state = State.OPEN;
        } else if (state == State.OPEN && method == Method.CONNECTION_OPEN) {
            client = loop.broker().connect(handshake.user(), frame.arguments().shortString(), this);
            channels = new Channels(client, outgoing, handshake, loop.broker().limits());
            out.send(Method.CONNECTION_OPEN_OK, ok -> ok.shortString(""));
            deadline.cancel(false);
            state = State.RUNNING;
        } else if (state == State.RUNNING && method == Method.CONNECTION_UPDATE_SECRET) {
            out.send(Method.CONNECTION_UPDATE_SECRET_OK);
        } else {
            throw ReplyCode.CHANNEL_ERROR.because(method.unexpected().getMessage() + " on channel 0");
        }
    }

    private void watchHeartbeats() {
        long millis = SECONDS.toMillis(handshake.heartbeatSeconds);
        if (millis > 0) {
            if (socket.pipeline().get(IdleStateHandler.class) != null) {
                socket.pipeline().remove(IdleStateHandler.class);
            }
            socket.pipeline().addFirst(new IdleStateHandler(2 * millis + millis / 2, millis / 2, 0, MILLISECONDS));
        }
    }

    private void fail(BrokerException why, @Nullable Method cause) {
        if (state == State.START_OK
                && why.code() == ReplyCode.ACCESS_REFUSED
                && !handshake.clientCan("authentication_failure_close")) {
            hangUp();
        } else if (state != State.CLOSING && state != State.CLOSED) {
            leave(State.CLOSING);
            out.sendClose(Method.CONNECTION_CLOSE, why, cause);
            dropSoon();
        }
    }

    /** Closes the socket after what is already written. */
    private void hangUp() {
        leave(State.CLOSED);
        outgoing.close();
        dropSoon();
    }

    private void leave(State next) {
        state = next;
        channels = null;
        Client leaving = client;
        client = null;
        if (leaving != null) {
            leaving.close();
            loop.endBatchSoon();
        }
    }

    private void dropSoon() {
        deadline.cancel(false);
        deadline = socket.eventLoop().schedule(this::drop, GOODBYE_SECONDS, SECONDS);
    }

    private void drop() {
        Link.drop(socket);
    }
}
