package mqsh.server.amqp1;

import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Frames;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Connection;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** A client's connection: the protocol headers, the login, and opening and closing. Other frames go to its sessions. */
public final class Amqp1Connection extends Connection {
    private enum State {
        SASL_HEADER,
        LOGIN,
        HEADER,
        OPEN,
        RUNNING,
        /** The broker has closed, and waits for the client to agree. */
        CLOSING
    }

    private static final int REQUEST_WORK_UNITS = 16;

    /** Room for messages that are parked during an alarm, in addition to two messages of the largest size. */
    private static final int SPARE_BYTES = 8 << 20;

    private final Channel socket;
    private final Frames frames = new Frames();
    private final Amqp1Handshake handshake;
    private State state = State.SASL_HEADER;
    private @Nullable ConnectionSessions sessions;

    public Amqp1Connection(Channel socket, BrokerLoop loop) {
        super(socket, loop);
        this.socket = socket;
        this.handshake = new Amqp1Handshake(ends);
    }

    @Override
    public FieldTable details() {
        return handshake.details();
    }

    /** RabbitMQ does not list AMQP 1.0's links as channels, nor count them towards a user's limit. */
    @Override
    public boolean hasChannels() {
        return false;
    }

    @Override
    public void disconnected(BrokerException why) {
        fail(new ErrorCondition(Amqp1Refusal.conditionOf(why.code()), why.getMessage()));
    }

    @Override
    protected void append(ByteBuffer input) {
        frames.append(input);
    }

    @Override
    protected void sendHeartbeat() {
        if (state == State.RUNNING) {
            send(null);
        }
    }

    @Override
    protected long heldBytes() {
        return frames.heldBytes() + (sessions == null ? 0 : sessions.heldBytes());
    }

    @Override
    protected void leave() {
        ConnectionSessions leaving = sessions;
        sessions = null;
        if (leaving != null) {
            leaving.close();
        }
        super.leave();
    }

    @Override
    protected boolean handleInput() {
        long limit = 2L * loop.broker().limits().messageBytes() + SPARE_BYTES;
        if (sessions != null && sessions.heldBytes() > limit) {
            fail(new ErrorCondition(
                    AmqpError.RESOURCE_LIMIT_EXCEEDED,
                    "a connection's unfinished messages may have at most " + limit + " bytes"));
        }
        while (!isClosed()) {
            try {
                if (state == State.SASL_HEADER || state == State.HEADER) {
                    if (!answerHeader()) {
                        return true;
                    }
                    continue;
                }
                if (sessions != null && sessions.parked.mayGoOn()) {
                    if (yieldsTurn()) {
                        return false;
                    }
                    sessions.parked.publishFirst();
                } else {
                    Amqp1Frame frame = frames.peek();
                    if (frame == null) {
                        return true;
                    }
                    if (mustWaitBefore(frame) || yieldsTurn()) {
                        return false;
                    }
                    frames.consume();
                    handle(frame);
                }
                loop.broker().runPending();
            } catch (Amqp1Refusal refusal) {
                fail(refusal.error);
            } catch (BrokerException refusal) {
                disconnected(refusal);
            } catch (InvalidValueException malformed) {
                fail(new ErrorCondition(ConnectionError.FRAMING_ERROR, malformed.getMessage()));
                hangUp();
            } catch (RuntimeException fault) {
                disconnected(loop.report(fault));
                hangUp();
            }
        }
        return true;
    }

    /**
     * Whether this frame must wait. An alarm holds back only transfers, so that consumers on the same connection can
     * free memory.
     */
    private boolean mustWaitBefore(Amqp1Frame frame) {
        if (sessions == null) {
            return false;
        }
        scheduler.spend(frame.performative instanceof Attach ? REQUEST_WORK_UNITS : 0);
        return sessions.client.isAwaitingDisk()
                || outgoing.isBacklogged()
                || sessions.parked.holdsUp(frame.performative);
    }

    /** RabbitMQ 4 requires SASL, and says so by answering any other header with that one. */
    private boolean answerHeader() {
        byte[] given = frames.takeHeader();
        if (given == null) {
            return false;
        }
        byte[] wanted = Frames.header(state == State.SASL_HEADER ? Frames.SASL : Frames.PLAIN);
        outgoing.buffer().bytes(wanted);
        if (!Arrays.equals(given, wanted)) {
            hangUp();
        } else if (state == State.SASL_HEADER) {
            send(handshake.mechanisms());
            state = State.LOGIN;
        } else {
            state = State.OPEN;
        }
        return true;
    }

    private void handle(Amqp1Frame frame) {
        Object performative = frame.performative;
        if (performative == null) {
            return;
        }
        if (state == State.LOGIN && performative instanceof SaslInit init) {
            logIn(init, Encoded.field(frame.fields(), 1));
        } else if (state == State.OPEN && performative instanceof Open open) {
            open(open, frame);
        } else if (performative instanceof Close) {
            if (state == State.RUNNING) {
                send(new Close());
            }
            hangUp();
        } else if (sessions != null) {
            sessions.handle(frame, performative);
        } else if (state != State.CLOSING) {
            throw Amqp1Refusal.ofConnection(AmqpError.ILLEGAL_STATE, "unexpected frame before open");
        }
    }

    private void logIn(SaslInit init, Encoded response) {
        boolean admitted = handshake.logIn(
                String.valueOf(init.getMechanism()),
                response.isBinary() ? response.content() : new byte[0],
                loop.broker().users());
        send(new SaslOutcome().setCode(admitted ? SaslCode.OK : SaslCode.AUTH));
        if (admitted) {
            frames.endLogin();
            state = State.HEADER;
        } else {
            hangUp();
        }
    }

    private void open(Open open, Amqp1Frame frame) {
        handshake.opened(open, frame);
        Client client = loop.broker().connect(handshake.user(), handshake.vhost(), this);
        admit(client);
        sessions = new ConnectionSessions(client, loop, socket, outgoing, frames, handshake, this::blockIfAlarmed);
        watchHeartbeats(Amqp1Handshake.IDLE_MILLIS, open.getIdleTimeout() / 2);
        sendOpen();
    }

    private void sendOpen() {
        send(handshake.answer(loop.broker().globalParameters().clusterName()));
        state = State.RUNNING;
    }

    private void fail(ErrorCondition error) {
        if (state == State.OPEN) {
            // A close may only follow an open. This property tells the client that the two belong together.
            send(new Open()
                    .setContainerId(BrokerNode.NODE_NAME)
                    .setProperties(Map.of(Symbol.valueOf("amqp:connection-establishment-failed"), true)));
            state = State.RUNNING;
        }
        if (state == State.RUNNING && !isClosed()) {
            state = State.CLOSING;
            leave();
            dropSoon();
            send(new Close().setError(error));
        } else if (state != State.CLOSING) {
            hangUp();
        }
    }

    private void send(@Nullable Object performative) {
        frames.write(outgoing.buffer(), 0, performative);
    }
}
