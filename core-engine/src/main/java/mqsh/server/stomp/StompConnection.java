package mqsh.server.stomp;

import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.util.function.ObjIntConsumer;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.server.net.BrokerLoop;
import mqsh.server.net.Connection;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameDecoder;
import org.jspecify.annotations.Nullable;

/** One connection, from its CONNECT to its DISCONNECT or the first frame that is refused. */
public final class StompConnection extends Connection {
    /** Headers up to this size always fit in one AMQP frame, however many there are. */
    private static final int MAX_HEAD_BYTES = 32 << 10;

    private static final int MAX_LOGIN_BODY_BYTES = 4096;
    private static final int REQUEST_WORK_UNITS = 8;

    private final Prefixes prefixes;
    private final StompWriter out;
    private final StompLogin login;
    private final FrameDecoder decoder = new FrameDecoder(MAX_HEAD_BYTES, MAX_LOGIN_BODY_BYTES);
    private @Nullable StompSession session;
    /** A decoded frame that cannot be handled yet. */
    private @Nullable Frame waiting;

    public StompConnection(Channel socket, BrokerLoop loop, Prefixes prefixes) {
        this(socket, loop, prefixes, "STOMP", (body, length) -> {});
    }

    /** @param written is told the body and the length of each frame, for a transport that sends frames one by one */
    public StompConnection(
            Channel socket, BrokerLoop loop, Prefixes prefixes, String protocol, ObjIntConsumer<byte[]> written) {
        super(socket, loop);
        this.prefixes = prefixes;
        this.out = new StompWriter(outgoing, written);
        this.login = new StompLogin(ends, out, protocol);
    }

    @Override
    public FieldTable details() {
        return login.details();
    }

    @Override
    public void disconnected(BrokerException why) {
        if (!isClosed()) {
            out.error(why.replyText(), null);
            hangUp();
        }
    }

    @Override
    protected void append(ByteBuffer input) {
        if (!out.ending) {
            decoder.append(input);
        }
    }

    @Override
    protected void sendHeartbeat() {
        out.heartbeat();
    }

    @Override
    protected long heldBytes() {
        return (long) decoder.heldBytes() + (waiting == null ? 0 : waiting.body().length);
    }

    @Override
    protected boolean handleInput() {
        while (!out.ending && !isClosed()) {
            Frame frame = waiting;
            try {
                frame = frame == null ? decoder.next() : frame;
                if (frame == null) {
                    return true;
                }
                boolean publishes = frame.command() == Command.SEND;
                waiting = isHeldBack() || (publishes && blockIfAlarmed() != null) || yieldsTurn() ? frame : null;
                if (waiting != null) {
                    return false;
                }
                scheduler.spend(publishes ? 1 : REQUEST_WORK_UNITS);
                handle(frame);
                loop.broker().runPending();
            } catch (BrokerException refusal) {
                fail(refusal.replyText(), frame);
            } catch (InvalidValueException malformed) {
                fail(malformed.getMessage(), frame);
            } catch (RuntimeException fault) {
                fail(loop.report(fault).replyText(), frame);
            }
        }
        return true;
    }

    private void handle(Frame frame) {
        if (session == null) {
            Client client = login.accept(frame, loop.broker(), this);
            admit(client);
            decoder.agree(out.version, loop.broker().limits().messageBytes());
            watchHeartbeats(
                    login.heartbeats().maxSilenceMillis(), login.heartbeats().sendMillis() / 2);
            session = new StompSession(client, out, prefixes, login.sessionId(), reason -> fail(reason, null));
        } else if (frame.command() == Command.DISCONNECT) {
            session.receipt(frame);
            end(() -> {});
        } else {
            session.handle(frame);
        }
    }

    private void fail(String reason, @Nullable Frame cause) {
        String receipt = cause == null ? null : cause.header(Frame.RECEIPT);
        end(() -> out.error(reason, receipt));
    }

    /**
     * Closes the connection after the receipts of earlier frames are sent, so that the client knows exactly what the
     * broker has.
     */
    private void end(Runnable finalFrame) {
        if (out.ending) {
            return;
        }
        out.ending = true;
        Runnable finishClosing = () -> {
            finalFrame.run();
            ends.channel().eventLoop().execute(this::hangUp);
        };
        if (session == null) {
            finishClosing.run();
        } else {
            session.whenDurable(finishClosing);
        }
    }
}
