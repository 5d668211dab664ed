package mqsh.server.amqp;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.server.amqp1.Amqp1Connection;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Connection;
import org.jspecify.annotations.Nullable;

/** One AMQP 0-9-1 connection: its handshake, the frames of channel 0, and its closing. */
public final class AmqpConnection extends Connection {
    private enum State {
        HEADER,
        START_OK,
        TUNE_OK,
        OPEN,
        RUNNING,
        /** One side has sent connection.close. Every method but close and close-ok is ignored. */
        CLOSING,
        /** After a bad frame nothing tells where the next one begins, so input is thrown away. */
        UNREADABLE
    }

    private static final int REQUEST_WORK_UNITS = 16;

    private final FrameWriter out;
    private final Handshake handshake;
    private final AmqpFrameDecoder decoder = new AmqpFrameDecoder();
    private State state = State.HEADER;
    private @Nullable Channels channels;
    private @Nullable Method lastMethod;

    public AmqpConnection(Channel socket, BrokerLoop loop) {
        super(socket, loop);
        this.out = new FrameWriter(outgoing, 0, Handshake.FRAME_MAX, false);
        this.handshake = new Handshake(ends, out);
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
        super.unblocked();
    }

    @Override
    protected void append(ByteBuffer input) {
        if (state != State.UNREADABLE) {
            decoder.append(input);
        }
    }

    @Override
    protected void sendHeartbeat() {
        if (state == State.RUNNING || state == State.OPEN) {
            out.sendHeartbeat();
        }
    }

    @Override
    protected long heldBytes() {
        return decoder.heldBytes() + (channels == null ? 0 : channels.heldBytes());
    }

    @Override
    protected void leave() {
        channels = null;
        super.leave();
    }

    @Override
    protected boolean handleInput() {
        try {
            return state == State.UNREADABLE || (state == State.HEADER && !greet()) || handleFrames();
        } catch (InvalidValueException unreadable) {
            fail(ReplyCode.FRAME_ERROR.because(unreadable.getMessage()), null);
            state = State.UNREADABLE;
            return true;
        }
    }

    private boolean greet() {
        if (decoder.beginsAmqp1()) {
            handOver(socket -> new Amqp1Connection(socket, loop), decoder.takeAll());
        } else if (!decoder.mayBeProtocolHeader()) {
            outgoing.buffer().bytes(AmqpFrames.protocolHeader());
            hangUp();
        } else if (decoder.consumeProtocolHeader()) {
            handshake.start(loop.broker().globalParameters().clusterName());
            state = State.START_OK;
        }
        return state == State.START_OK;
    }

    /** Returns whether to go on reading from the socket. */
    private boolean handleFrames() {
        for (AmqpFrame frame; !isClosed() && (frame = decoder.peek(handshake.maxIncomingFrameBytes)) != null; ) {
            if (frame.type == AmqpFrames.METHOD
                    && ((state == State.RUNNING && mustWaitBefore(frame)) || yieldsTurn())) {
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

    private boolean mustWaitBefore(AmqpFrame frame) {
        if (isHeldBack()) {
            return true;
        }
        if (!frame.is(Method.BASIC_PUBLISH)) {
            scheduler.spend(frame.is(Method.BASIC_ACK) ? 0 : REQUEST_WORK_UNITS);
            boolean heldUp = frame.is(Method.BASIC_GET)
                    && loop.broker().bodiesInFlight().isFull()
                    && channels != null
                    && channels.isGetHeldUp(frame);
            if (heldUp) {
                awaitBodiesSent();
            }
            return heldUp;
        }
        String reason = blockIfAlarmed();
        if (reason != null && handshake.clientCan("connection.blocked")) {
            out.send(Method.CONNECTION_BLOCKED, blocked -> blocked.shortString(FrameWriter.shortened(reason)));
        }
        return reason != null;
    }

    private void handle(AmqpFrame frame) {
        if (frame.channel != 0 && channels != null && frame.type != AmqpFrames.HEARTBEAT) {
            channels.handle(frame);
        } else if (frame.channel == 0 && frame.type == AmqpFrames.METHOD) {
            lastMethod = frame.method();
            handleMethod(lastMethod, frame);
        } else if ((frame.type != AmqpFrames.HEARTBEAT || frame.channel != 0) && state != State.CLOSING) {
            throw ReplyCode.UNEXPECTED_FRAME.because(
                    "unexpected frame of type " + frame.type + " on channel " + frame.channel);
        }
    }

    private void handleMethod(Method method, AmqpFrame frame) {
        if (method == Method.CONNECTION_CLOSE) {
            long mark = scheduler.longWork().mark();
            if (state != State.CLOSING) {
                beginClosing();
            }
            // Answered only once the client's messages are requeued and its exclusive queues are deleted.
            scheduler.longWork().afterAllSince(mark, () -> out.send(Method.CONNECTION_CLOSE_OK));
        } else if (state == State.CLOSING) {
            if (method == Method.CONNECTION_CLOSE_OK) {
                hangUp();
            }
        } else if (state == State.START_OK && method == Method.CONNECTION_START_OK) {
            handshake.logIn(frame.arguments(), loop.broker().users());
            state = State.TUNE_OK;
        } else if (state == State.TUNE_OK && method == Method.CONNECTION_TUNE_OK) {
            handshake.tune(frame.arguments());
            long millis = SECONDS.toMillis(handshake.heartbeatSeconds);
            watchHeartbeats(2 * millis + millis / 2, millis / 2);
            state = State.OPEN;
        } else if (state == State.OPEN && method == Method.CONNECTION_OPEN) {
            Client client =
                    loop.broker().connect(handshake.user(), frame.arguments().shortString(), this);
            channels = new Channels(
                    client, decoder, outgoing, handshake, loop.broker().limits());
            out.send(Method.CONNECTION_OPEN_OK, ok -> ok.shortString(""));
            admit(client);
            state = State.RUNNING;
        } else if (state == State.RUNNING && method == Method.CONNECTION_UPDATE_SECRET) {
            out.send(Method.CONNECTION_UPDATE_SECRET_OK);
        } else {
            throw ReplyCode.CHANNEL_ERROR.because(AmqpChannel.unexpected(method).getMessage() + " on channel 0");
        }
    }

    private void fail(BrokerException why, @Nullable Method cause) {
        if (state == State.START_OK
                && why.code() == ReplyCode.ACCESS_REFUSED
                && !handshake.clientCan("authentication_failure_close")) {
            hangUp();
        } else if (state != State.CLOSING && state != State.UNREADABLE && !isClosed()) {
            beginClosing();
            out.sendClose(Method.CONNECTION_CLOSE, why, cause);
        }
    }

    private void beginClosing() {
        state = State.CLOSING;
        leave();
        dropSoon();
    }
}
