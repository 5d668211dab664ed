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
    /** Any headers within this fit one AMQP frame, however many there are. */
    private static final int MAX_HEAD_BYTES = 32 << 10;

    private static final int MAX_LOGIN_BODY_BYTES = 4096;
    private static final int REQUEST_WORK_UNITS = 8;

    private final Prefixes prefixes;
    private final StompWriter out;
    private final StompLogin login;
    private final FrameDecoder decoder = new FrameDecoder(MAX_HEAD_BYTES, MAX_LOGIN_BODY_BYTES);
    private @Nullable StompSession conversation;
    /** Decoded, and held back. */
    private @Nullable Frame waiting;

    public StompConnection(Channel socket, BrokerLoop loop, Prefixes prefixes) {
        this(socket, loop, prefixes, "STOMP", (body, length) -> {});
    }

    /** {@code written} hears the body and the length of each frame, for a transport that keeps frames apart. */
    public StompConnection(
            Channel socket, BrokerLoop loop, Prefixes prefixes, String protocol, ObjIntConsumer<byte[]> written) {
        super(socket, loop);
        this.prefixes = prefixes;
        this.out = new StompWriter(outgoing, written);
        this.login = new StompLogin(link, out, protocol);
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
        if (conversation == null) {
            Client client = login.accept(frame, loop.broker(), this);
            admit(client);
            decoder.agree(out.version, loop.broker().limits().messageBytes());
            watchHeartbeats(
                    login.heartbeats().patienceMillis(), login.heartbeats().sendMillis() / 2);
            conversation = new StompSession(client, out, prefixes, login.sessionId(), reason -> fail(reason, null));
        } else if (frame.command() == Command.DISCONNECT) {
            conversation.receipt(frame);
            end(() -> {});
        } else {
            conversation.handle(frame);
        }
    }

    private void fail(String reason, @Nullable Frame cause) {
        String receipt = cause == null ? null : cause.header(Frame.RECEIPT);
        end(() -> out.error(reason, receipt));
    }

    /** The receipts of earlier frames go out first, so that the client knows just what the broker has. */
    private void end(Runnable lastWords) {
        if (out.ending) {
            return;
        }
        out.ending = true;
        Runnable goodbye = () -> {
            lastWords.run();
            link.channel().eventLoop().execute(this::hangUp);
        };
        if (conversation == null) {
            goodbye.run();
        } else {
            conversation.whenDurable(goodbye);
        }
    }
}
