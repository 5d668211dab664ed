package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.ResponseTimeout;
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
 * One connection, which any thread may use. Threads of its own read and write, so a command never blocks on the socket
 * and each of its waits has a deadline.
 */
final class StompLink {
    private static final String CONNECTED = "connected";
    private static final String PING = "ping ";
    private static final int MAX_HEAD_BYTES = 1 << 20;
    private static final int MAX_BODY_BYTES = 512 << 20;
    private static final long TICK_MILLIS = 100;
    private static final byte[] HEARTBEAT = {'\n'};

    final FrameDispatcher arrivals = new FrameDispatcher();

    private final Wire wire;
    private final StompEndpoint endpoint;
    private final Heartbeats offered;
    private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
    private final AtomicLong ids = new AtomicLong();
    private volatile StompVersion version = StompVersion.V1_2;
    private volatile Heartbeats heartbeats = new Heartbeats(0, 0);
    private volatile long lastHeardNanos = System.nanoTime();
    private volatile boolean connected;
    private volatile boolean shared;
    private @Nullable Greeting greeting;
    private long messagesSent;
    private long pings;
    private long pongs;

    private StompLink(Wire wire, StompEndpoint endpoint, Heartbeats offered) {
        this.wire = wire;
        this.endpoint = endpoint;
        this.offered = offered;
    }

    static StompLink logIn(Wire wire, StompEndpoint endpoint, Frame connect, BrokerUrl.Host host) throws IOException {
        StompLink link = new StompLink(wire, endpoint, Heartbeats.parse(connect.header(Heartbeats.HEADER)));
        Answer connected = new Answer();
        link.arrivals.expect(CONNECTED, connected);
        link.send(connect);
        Daemons.start("mqsh-stomp-reader", link::read);
        Daemons.start("mqsh-stomp-writer", link::write);
        Frame answer = link.awaitOrDrop(connected);
        if (answer == null) {
            throw new SocketTimeoutException();
        }
        link.greeting = new Greeting(answer.header("server", ""), answer.header("session", ""), link.version, host);
        return link;
    }

    Greeting greeting() {
        return requireNonNull(greeting);
    }

    StompVersion version() {
        return version;
    }

    boolean carries(byte[] body) {
        return wire.carries(body);
    }

    boolean isOpen() {
        return arrivals.ending() == null;
    }

    /** Its subscriptions come and go while it stays. */
    void share() {
        shared = true;
    }

    /** For a subscription or a transaction. */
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
    <T extends FrameDispatcher.Asker> T askReceipt(Frame frame, T asker) {
        arrivals.expect(withReceipt(frame), asker);
        return asker;
    }

    /** The same for a receipt that nobody waits for. */
    void onReceipt(Frame frame, Runnable action) {
        arrivals.note(withReceipt(frame), action);
    }

    private String withReceipt(Frame frame) {
        String id = String.valueOf(ids.incrementAndGet());
        frame.headers().put(Frame.RECEIPT, id);
        return id;
    }

    /** A WebSocket's. The answer shows only that the server has read all that came before, and has not hung up. */
    synchronized <T extends FrameDispatcher.Asker> T ping(T asker) {
        arrivals.expect(PING + ++pings, asker);
        unsent.add(new byte[0]);
        return asker;
    }

    /** Sends the frames in one piece, and returns the receipt of the last. */
    Frame call(Frame... frames) {
        Frame last = frames[frames.length - 1];
        Answer answer = askReceipt(last, new Answer());
        send(frames);
        return await(answer, last.command().name());
    }

    /** Shows that the server still answers, with frames that change nothing. */
    void roundTrip() {
        String transaction = newId();
        send(Frame.of(Command.BEGIN, "transaction", transaction));
        call(Frame.of(Command.ABORT, "transaction", transaction));
    }

    Frame await(Answer answer, String what) {
        Frame frame = awaitOrDrop(answer);
        if (frame == null) {
            throw silent(what);
        }
        return frame;
    }

    /** The next message of a subscription that the server owes an answer. */
    Frame await(FrameBuffer inbox, String what) {
        Duration patience = patience();
        Frame message = inbox.next(patience);
        if (message == null) {
            giveUp(patience);
            throw silent(what);
        }
        return message;
    }

    private @Nullable Frame awaitOrDrop(Answer answer) {
        Duration patience = patience();
        Frame frame = answer.await(patience);
        if (frame == null) {
            giveUp(patience);
        }
        return frame;
    }

    private Duration patience() {
        return ResponseTimeout.atMost(endpoint.patience());
    }

    private void giveUp(Duration waited) {
        ResponseTimeout.expired(waited);
        end(lost("it stopped answering"));
    }

    private Failure silent(String what) {
        return new UnreachableException(
                endpoint.name() + " did not answer the " + what + " in time. To wait longer, raise --connect-timeout");
    }

    /** For a connection on which nothing is in doubt. It waits until the server has let go of what it held. */
    void disconnect() {
        try {
            call(Frame.of(Command.DISCONNECT));
        } catch (Failure gone) {
            // It was only a courtesy.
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
                ByteBuffer input = wire.read();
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

    /** RabbitMQ follows some errors with the receipt of the frame that failed, so nothing after one counts. */
    private void refused(Frame error) {
        if (!connected) {
            end(new RefusedException(endpoint.name() + " refused the connection: " + ServerErrors.reason(error))
                    .and("Check the login and the virtual host"));
        } else if (!(shared && ServerErrors.isLateMessage(error))) {
            Failure why = ServerErrors.failure(error, endpoint.name());
            arrivals.refuse(why, error.header(Frame.RECEIPT_ID), shared ? lost(ServerErrors.reason(error)) : why);
            wire.close();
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
                    wire.write(batch);
                    batch.clear();
                    lastSentNanos = System.nanoTime();
                }
                if (arrivals.isHeldBack()) {
                    lastHeardNanos = System.nanoTime();
                } else if (hasPassed(lastHeardNanos, heartbeats.patienceMillis())) {
                    end(lost("its heartbeats stopped"));
                }
            }
        } catch (IOException | InterruptedException e) {
            // The reader meets the same end, after any ERROR that explains it.
        }
    }

    private static boolean hasPassed(long sinceNanos, long millis) {
        return millis > 0 && System.nanoTime() - sinceNanos > MILLISECONDS.toNanos(millis);
    }

    private void end(Failure why) {
        arrivals.end(why);
        wire.close();
    }

    private Failure lost(String reason) {
        return new ConnectionLostException(endpoint.name(), reason, null);
    }

    private Failure notStomp(Exception cause) {
        return new CannotConnectException(endpoint.name(), cause)
                .and("Check that this port speaks STOMP, and whether with TLS");
    }
}
