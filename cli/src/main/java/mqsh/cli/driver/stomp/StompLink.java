package mqsh.cli.driver.stomp;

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
import mqsh.cli.driver.Unreachable;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameDecoder;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.Heartbeats;
import mqsh.stomp.Version;

/**
 * One connection, for one command's thread at a time. Threads of its own read and write, so the command never blocks on
 * the socket and each of its waits has a deadline.
 */
final class StompLink {
    /** The receipt-id under which the answer to a ping arrives. */
    static final String PONG = "pong";

    private static final int MAX_HEAD_BYTES = 1 << 20;
    private static final int MAX_BODY_BYTES = 512 << 20;
    private static final long TICK_MILLIS = 100;
    private static final byte[] HEARTBEAT = {'\n'};

    final Arrivals arrivals = new Arrivals();

    private final Wire wire;
    private final StompEndpoint endpoint;
    private final Heartbeats offered;
    private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
    private volatile Version version = Version.V1_2;
    private volatile Heartbeats heartbeats = new Heartbeats(0, 0);
    private volatile long lastHeardNanos = System.nanoTime();
    private volatile long lastDataNanos = lastHeardNanos;
    private volatile boolean connected;
    private Dialect dialect = Dialect.OTHER;
    private String server = "";
    private long receipts;

    private StompLink(Wire wire, StompEndpoint endpoint, Heartbeats offered) {
        this.wire = wire;
        this.endpoint = endpoint;
        this.offered = offered;
    }

    static StompLink logIn(Wire wire, StompEndpoint endpoint, Frame connect) throws IOException {
        StompLink link = new StompLink(wire, endpoint, Heartbeats.parse(connect.header(Heartbeats.HEADER)));
        link.send(connect);
        Daemons.start("mqsh-stomp-reader", link::read);
        Daemons.start("mqsh-stomp-writer", link::write);
        Frame answer = link.arrivals.nextAnswer(endpoint.patience());
        if (answer == null) {
            link.drop();
            throw new SocketTimeoutException();
        }
        if (answer.command() != Command.CONNECTED) {
            link.drop();
            throw Failure.refused(endpoint.name() + " refused the connection: " + ServerErrors.reason(answer))
                    .and("Check the login and the virtual host");
        }
        link.dialect = Dialect.of(answer, endpoint.webSocket);
        link.server = answer.header("server", "");
        return link;
    }

    Dialect dialect() {
        return dialect;
    }

    /** The product, as far as it says, and the version of STOMP. */
    String identity() {
        return (server.replace('/', ' ') + " (STOMP " + version + ")").strip();
    }

    /** As in {@code RabbitMQ/3.13.7}; empty if it does not say. */
    String server() {
        return server;
    }

    Version version() {
        return version;
    }

    boolean isOpen() {
        return arrivals.ending() == null;
    }

    /** Whether more than heartbeats came in this last while, as when a large frame is still on its way. */
    boolean isReceiving(Duration lately) {
        return !hasPassed(lastDataNanos, lately.toMillis());
    }

    /** Returns the frame's size. */
    int send(Frame frame) {
        FieldWriter out = new FieldWriter();
        FrameEncoder.write(out, version, frame);
        unsent.add(out.toBytes());
        return out.size();
    }

    /** Makes the frame ask for a receipt, and returns its id. */
    String withReceipt(Frame frame) {
        String id = String.valueOf(++receipts);
        frame.headers().put(Frame.RECEIPT, id);
        return id;
    }

    /** The answer shows only that the server has read all that came before, without closing the connection. */
    void ping() {
        unsent.add(new byte[0]);
    }

    /** Sends the frame, and returns its receipt. */
    Frame call(Frame frame) {
        String id = withReceipt(frame);
        send(frame);
        return await(id, frame.command().name());
    }

    Frame await(String receiptId, String what) {
        Deadline deadline = Deadline.after(endpoint.patience());
        for (Frame answer; (answer = arrivals.nextAnswer(deadline.remaining())) != null; ) {
            if (answer.command() == Command.RECEIPT && receiptId.equals(answer.header(Frame.RECEIPT_ID))) {
                return answer;
            }
        }
        drop();
        throw new Failure(
                ExitCode.UNREACHABLE,
                endpoint.name() + " did not answer the " + what + " in time. To wait longer, raise --connect-timeout");
    }

    /** Returns once the server has handled all that was sent, and fails if that is not known. */
    void disconnect() {
        arrivals.discardMessages();
        boolean handled = false;
        try {
            if (endpoint.webSocket && dialect == Dialect.RABBITMQ) {
                // Web STOMP may hang up before its last receipt, so a frame that changes nothing asks for one first.
                call(Frame.of(Command.BEGIN, "transaction", "goodbye"));
                handled = true;
            }
            call(Frame.of(Command.DISCONNECT));
        } catch (Failure failure) {
            if (!handled) {
                throw failure;
            }
        } finally {
            drop();
        }
    }

    /** For a connection on which nothing is in doubt. */
    void disconnectQuietly() {
        try {
            disconnect();
        } catch (Failure gone) {
            // It was only a courtesy.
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
                if (input.remaining() > "\r\n".length()) {
                    lastDataNanos = lastHeardNanos;
                } else if (!input.hasRemaining()) {
                    arrivals.add(Frame.of(Command.RECEIPT, Frame.RECEIPT_ID, PONG));
                }
                decoder.append(input);
                for (Frame frame; isOpen() && (frame = decoder.next()) != null; ) {
                    arrived(frame, decoder);
                }
            }
        } catch (IOException | InterruptedException e) {
            end(connected ? lost(Failure.reason(e)) : notStomp(e));
        } catch (InvalidValueException e) {
            end(
                    connected
                            ? new Failure(ExitCode.OTHER, endpoint.name() + " sent a bad frame: " + e.getMessage())
                            : notStomp(e));
        }
    }

    private void arrived(Frame frame, FrameDecoder decoder) throws InterruptedException {
        if (frame.command() == Command.CONNECTED) {
            version = requireNonNullElse(Version.newestOf(frame.header("version")), Version.V1_0);
            decoder.agree(version, MAX_BODY_BYTES);
            heartbeats = offered.agreedWith(Heartbeats.parse(frame.header(Heartbeats.HEADER)));
            connected = true;
        }
        arrivals.add(frame);
        // RabbitMQ follows some errors with the receipt of the frame that failed, so nothing after one counts.
        if (frame.command() == Command.ERROR) {
            end(ServerErrors.failure(frame, endpoint.name()));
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
                if (arrivals.isFull()) {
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
        return new Failure(ExitCode.UNREACHABLE, "lost the connection to " + endpoint.name() + ": " + reason);
    }

    private Failure notStomp(Exception cause) {
        return Unreachable.because(endpoint.name(), cause)
                .and("Check that this port speaks STOMP, and whether with TLS");
    }
}
