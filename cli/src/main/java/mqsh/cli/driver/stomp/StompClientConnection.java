package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Daemons;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameDecoder;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.Heartbeats;
import mqsh.stomp.StompVersion;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which any thread may use. It has its own threads for reading and writing, so a command never blocks
 * on the socket, and every wait has a deadline.
 */
final class StompClientConnection {
    private static final String CONNECTED = "connected";
    private static final String PING = "ping ";
    private static final int MAX_HEAD_BYTES = 1 << 20;
    private static final int MAX_BODY_BYTES = 512 << 20;
    private static final long TICK_MILLIS = 100;
    private static final byte[] HEARTBEAT = {'\n'};

    final FrameDispatcher arrivals = new FrameDispatcher();

    private final FrameTransport transport;
    private final StompEndpoint endpoint;
    private final Heartbeats offered;
    private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private volatile StompVersion version = StompVersion.V1_2;
    private volatile Heartbeats heartbeats = new Heartbeats(0, 0);
    private volatile long lastHeardNanos = System.nanoTime();
    private volatile boolean connected;
    private volatile boolean shared;
    private @Nullable ConnectedFrame connectedFrame;
    private long messagesSent;
    private long pings;
    private long pongs;

    private StompClientConnection(FrameTransport transport, StompEndpoint endpoint, Heartbeats offered) {
        this.transport = transport;
        this.endpoint = endpoint;
        this.offered = offered;
    }

    static StompClientConnection logIn(
            FrameTransport transport, StompEndpoint endpoint, Frame connect, BrokerUrl.Host host) throws IOException {
        StompClientConnection connection =
                new StompClientConnection(transport, endpoint, Heartbeats.parse(connect.header(Heartbeats.HEADER)));
        PendingReceipt connected = new PendingReceipt();
        connection.arrivals.expect(CONNECTED, connected);
        connection.send(connect);
        Daemons.start("mqsh-stomp-reader", connection::read);
        Daemons.start("mqsh-stomp-writer", connection::write);
        Frame answer = connection.awaitOrDrop(connected);
        if (answer == null) {
            throw new SocketTimeoutException();
        }
        connection.connectedFrame =
                new ConnectedFrame(answer.header("server", ""), answer.header("session", ""), connection.version, host);
        return connection;
    }

    ConnectedFrame connectedFrame() {
        return requireNonNull(connectedFrame);
    }

    StompVersion version() {
        return version;
    }

    boolean carries(byte[] body) {
        return transport.carries(body);
    }

    boolean isOpen() {
        return arrivals.ending() == null;
    }

    /** Marks this as the shared connection, which outlives its subscriptions and their late messages. */
    void share() {
        shared = true;
    }

    /** A new id for a subscription or a transaction. */
    String newId() {
        return "mqsh-" + ids.incrementAndGet();
    }

    void send(Frame... frames) {
        unsent.add(encode(frames));
    }

    /** Sends a message, and returns how many this connection has sent by now. */
    synchronized long publish(Frame message) {
        send(message);
        return ++messagesSent;
    }

    private byte[] encode(Frame... frames) {
        FieldWriter out = new FieldWriter();
        for (Frame frame : frames) {
            endpoint.log.sent(frame);
            FrameEncoder.write(out, version, frame);
        }
        return out.toBytes();
    }

    /** Makes the frame, which is yet to be sent, ask for a receipt. */
    <T extends FrameDispatcher.ReceiptListener> T askReceipt(Frame frame, T listener) {
        arrivals.expect(withReceipt(frame), listener);
        return listener;
    }

    /** Makes the frame ask for a receipt, and runs the action when that arrives. */
    void onReceipt(Frame frame, Runnable action) {
        arrivals.note(withReceipt(frame), action);
    }

    private String withReceipt(Frame frame) {
        String id = String.valueOf(ids.incrementAndGet());
        frame.headers().put(Frame.RECEIPT, id);
        return id;
    }

    /**
     * Sends a WebSocket ping. The pong shows only that the server has read all earlier frames and has not closed the
     * connection.
     */
    synchronized <T extends FrameDispatcher.ReceiptListener> T ping(T listener) {
        arrivals.expect(PING + ++pings, listener);
        unsent.add(new byte[0]);
        return listener;
    }

    /** Sends the frames in one piece, and returns the receipt of the last. */
    Frame call(Frame... frames) {
        Frame last = frames[frames.length - 1];
        PendingReceipt answer = askReceipt(last, new PendingReceipt());
        send(frames);
        return await(answer, last.command().name());
    }

    /** Shows that the server still answers, with frames that change nothing. */
    void roundTrip() {
        String transaction = newId();
        send(Frame.of(Command.BEGIN, "transaction", transaction));
        call(Frame.of(Command.ABORT, "transaction", transaction));
    }

    Frame await(PendingReceipt answer, String what) {
        Frame frame = awaitOrDrop(answer);
        if (frame == null) {
            throw silent(what);
        }
        return frame;
    }

    /** Waits for a message that the server must send, such as the answer to a management call. */
    Frame await(FrameBuffer inbox, String what) {
        Duration timeout = timeout();
        Frame message = inbox.next(timeout);
        if (message == null) {
            giveUp(timeout);
            throw silent(what);
        }
        return message;
    }

    private @Nullable Frame awaitOrDrop(PendingReceipt answer) {
        Duration timeout = timeout();
        Frame frame = answer.await(timeout);
        if (frame == null) {
            giveUp(timeout);
        }
        return frame;
    }

    private Duration timeout() {
        return ResponseTimeout.atMost(endpoint.timeout());
    }

    private void giveUp(Duration waited) {
        ResponseTimeout.expired(waited);
        end(lost("it stopped answering"));
    }

    private Failure silent(String what) {
        return new UnreachableException(
                endpoint.name() + " did not answer the " + what + " in time. To wait longer, raise --connect-timeout");
    }

    /** Closes a connection that has nothing unconfirmed, and waits until the server has released its messages. */
    void disconnect() {
        try {
            call(Frame.of(Command.DISCONNECT));
        } catch (Failure gone) {
            // Nothing was unconfirmed, so a failed DISCONNECT changes nothing.
        } finally {
            drop();
        }
    }

    void drop() {
        end(lost("it was closed"));
    }

    private void read() {
        FrameDecoder decoder = new FrameDecoder(MAX_HEAD_BYTES, MAX_BODY_BYTES);
        try {
            while (isOpen()) {
                ByteBuffer input = transport.read();
                lastHeardNanos = System.nanoTime();
                if (!input.hasRemaining()) {
                    ponged();
                }
                decoder.append(input);
                for (Frame frame; isOpen() && (frame = decoder.next()) != null; ) {
                    endpoint.log.received(frame);
                    arrived(frame, decoder);
                }
            }
        } catch (IOException | InterruptedException e) {
            end(connected ? lost(Causes.reason(e)) : notStomp(e));
        } catch (InvalidValueException e) {
            end(
                    connected
                            ? new UnexpectedException(endpoint.name() + " sent a bad frame: " + e.getMessage())
                            : notStomp(e));
        }
    }

    /** A server may also send a pong unasked. */
    private synchronized void ponged() {
        if (pongs < pings) {
            arrivals.answer(PING + ++pongs, Frame.of(Command.RECEIPT));
        }
    }

    private void arrived(Frame frame, FrameDecoder decoder) throws InterruptedException {
        switch (frame.command()) {
            case MESSAGE -> arrivals.deliver(frame);
            case ERROR -> refused(frame);
            case CONNECTED -> {
                version = requireNonNullElse(StompVersion.newestOf(frame.header("version")), StompVersion.V1_0);
                decoder.agree(version, MAX_BODY_BYTES);
                heartbeats = offered.agreedWith(Heartbeats.parse(frame.header(Heartbeats.HEADER)));
                connected = true;
                arrivals.answer(CONNECTED, frame);
            }
            default -> arrivals.answer(frame.header(Frame.RECEIPT_ID, ""), frame);
        }
    }

    /**
     * Ends the connection at an ERROR. RabbitMQ may still send the receipt of the failed frame, so later frames must be
     * ignored.
     */
    private void refused(Frame error) {
        if (!connected) {
            end(new RefusedException(endpoint.name() + " refused the connection: " + ErrorFrames.reason(error))
                    .and("Check the login and the virtual host"));
        } else if (!(shared && ErrorFrames.isLateMessage(error))) {
            Failure why = ErrorFrames.failure(error, endpoint.name());
            arrivals.refuse(why, error.header(Frame.RECEIPT_ID), shared ? lost(ErrorFrames.reason(error)) : why);
            transport.close();
        }
    }

    private void write() {
        long lastSentNanos = System.nanoTime();
        List<byte[]> batch = new ArrayList<>();
        try {
            while (isOpen()) {
                byte[] first = unsent.poll(TICK_MILLIS, MILLISECONDS);
                if (first != null || hasPassed(lastSentNanos, heartbeats.sendMillis() / 2)) {
                    batch.add(requireNonNullElse(first, HEARTBEAT));
                    unsent.drainTo(batch);
                    transport.write(batch);
                    batch.clear();
                    lastSentNanos = System.nanoTime();
                }
                if (arrivals.isHeldBack()) {
                    lastHeardNanos = System.nanoTime();
                } else if (hasPassed(lastHeardNanos, heartbeats.maxSilenceMillis())) {
                    end(lost("its heartbeats stopped"));
                }
            }
        } catch (IOException | InterruptedException e) {
            // The reading thread reports the failure, since it may first receive an ERROR that explains it.
        }
    }

    private static boolean hasPassed(long sinceNanos, long millis) {
        return millis > 0 && System.nanoTime() - sinceNanos > MILLISECONDS.toNanos(millis);
    }

    private void end(Failure why) {
        arrivals.end(why);
        transport.close();
    }

    private Failure lost(String reason) {
        return new ConnectionLostException(endpoint.name(), reason, null);
    }

    private Failure notStomp(Exception cause) {
        Failure failure = cause instanceof SocketException
                ? new CannotConnectException(endpoint.name(), Causes.reason(cause), cause)
                : new CannotConnectException(endpoint.name(), cause);
        return failure.and("Check that this port speaks STOMP, and whether with TLS");
    }
}
