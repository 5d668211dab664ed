package mqsh.cli.driver.amqp.client;

import static mqsh.cli.driver.amqp.client.FrameOutput.method;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.support.Daemons;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * An open connection, used by one thread at a time. A thread of its own reads from it, and another sends heartbeats, which
 * must go on while a {@link Receiver} holds the reading thread up.
 */
public final class ClientConnection {
    /** How long a request waits for its answer. */
    public static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);

    /** A header frame cannot be split, so RabbitMQ sends large headers in a frame that is over the agreed limit. */
    private static final int TOLERATED_FRAME_BYTES = 16 * 1024 * 1024;

    private final Socket plainSocket;
    private final FrameInput in;
    private final FrameOutput out;
    private final ClientHandshake.Terms terms;
    private final Thread heartbeats;
    private final Map<Integer, ClientChannel> channels = new ConcurrentHashMap<>();
    private final PendingAnswer closeOk = new PendingAnswer(Method.CONNECTION_CLOSE_OK);
    private final AtomicReference<@Nullable IOException> ending = new AtomicReference<>();
    private volatile @Nullable String blockedBy;
    private int lastChannel;

    private ClientConnection(Socket plainSocket, FrameInput in, FrameOutput out, ClientHandshake.Terms terms) {
        this.plainSocket = plainSocket;
        this.in = in;
        this.out = out;
        this.terms = terms;
        this.heartbeats = Daemons.unstarted("mqsh-amqp-heartbeat", this::beat);
    }

    /**
     * Logs in on a connected socket.
     *
     * @param plainSocket the same socket, or the one under TLS, whose closing never blocks
     * @param stepTimeout for each of the handshake's three answers
     */
    public static ClientConnection open(Socket socket, Socket plainSocket, Login login, Duration stepTimeout)
            throws IOException {
        FrameInput in = new FrameInput(socket.getInputStream());
        FrameOutput out = new FrameOutput(socket.getOutputStream());
        ClientHandshake.Terms terms = new ClientHandshake(socket, in, out, stepTimeout).perform(login);
        // Two heartbeats may go missing, and the margin is for one that is on its way.
        socket.setSoTimeout(terms.heartbeatSeconds() * 2_250);
        ClientConnection connection = new ClientConnection(plainSocket, in, out, terms);
        Daemons.start("mqsh-amqp", connection::read);
        if (terms.heartbeatSeconds() > 0) {
            connection.heartbeats.start();
        }
        return connection;
    }

    public FieldTable serverProperties() {
        return terms.serverProperties();
    }

    /** Why the broker has stopped reading from this connection, if it has. */
    public @Nullable String blockedBy() {
        return blockedBy;
    }

    /** Why the connection has ended, if it has. */
    public @Nullable IOException ending() {
        return ending.get();
    }

    /** The number of writes so far, which shows whether writing is stuck. Any thread may call it. */
    public long writes() {
        return out.writes();
    }

    public boolean hasFreeChannel() {
        return channels.size() < terms.channelMax();
    }

    /** Channel numbers are used in rotation, so that a late frame for a closed channel does not reach a new one. */
    public ClientChannel openChannel(Duration timeout) throws IOException {
        if (!hasFreeChannel()) {
            throw new IOException("it allows only " + terms.channelMax() + " channels");
        }
        do {
            lastChannel = lastChannel % terms.channelMax() + 1;
        } while (channels.containsKey(lastChannel));
        ChannelState state = new ChannelState(lastChannel, out);
        ClientChannel channel = new ClientChannel(state, out, terms);
        channels.put(lastChannel, channel);
        IOException why = ending.get();
        if (why != null) {
            throw why;
        }
        state.ask(method(Method.CHANNEL_OPEN).shortString(""), Method.CHANNEL_OPEN_OK, timeout);
        return channel;
    }

    /** Sends {@code connection.close}, and waits up to this long for the broker's answer. */
    public void close(Duration timeout) {
        try {
            if (ending.get() == null) {
                out.send(0, FrameOutput.normalClose(Method.CONNECTION_CLOSE));
                closeOk.await(timeout);
            }
        } catch (IOException ignored) {
            // It is being given up anyway.
        } finally {
            end(new IOException("mqsh closed it"));
            cut();
        }
    }

    /** Ends every blocked read and write at once. Any thread may call it. */
    public void cut() {
        Sockets.closeQuietly(plainSocket);
    }

    private void read() {
        int frameMax = Math.max(TOLERATED_FRAME_BYTES, terms.frameMax());
        try {
            while (ending.get() == null) {
                AmqpFrame frame = in.poll(frameMax);
                if (frame != null) {
                    handle(frame);
                    continue;
                }
                for (ClientChannel channel : channels.values()) {
                    channel.state.caughtUp();
                }
                in.fill();
            }
        } catch (IOException e) {
            end(e);
        } catch (InvalidValueException malformed) {
            end(new ProtocolException("what it sent is not AMQP 0-9-1: " + malformed.getMessage()));
        } catch (RuntimeException | Error e) {
            // For example, no memory for a body. Any waiting thread must be told.
            end(new IOException(e));
        } finally {
            cut();
        }
    }

    private void handle(AmqpFrame frame) throws IOException {
        if (frame.type == AmqpFrames.HEARTBEAT) {
            return;
        }
        if (frame.channel == 0 && frame.type == AmqpFrames.METHOD) {
            handleOwn(frame);
            return;
        }
        if (frame.channel == 0 || frame.type < AmqpFrames.METHOD || frame.type > AmqpFrames.BODY) {
            throw new InvalidValueException("a frame of type " + frame.type + " on channel " + frame.channel);
        }
        ClientChannel channel = channels.get(frame.channel);
        if (channel != null && !channel.state.handle(frame)) {
            channels.remove(frame.channel);
        }
    }

    private void handleOwn(AmqpFrame frame) throws IOException {
        switch (frame.method()) {
            case CONNECTION_BLOCKED -> blockedBy = frame.arguments().lenientShortString();
            case CONNECTION_UNBLOCKED -> blockedBy = null;
            case CONNECTION_CLOSE_OK -> end(new IOException("mqsh closed it"));
            case CONNECTION_CLOSE -> {
                end(new ClosedByBroker(frame.arguments()));
                out.send(0, method(Method.CONNECTION_CLOSE_OK));
            }
            default -> throw new InvalidValueException(frame.method().label() + " on channel 0");
        }
    }

    /** The first reason counts. */
    private void end(IOException why) {
        if (ending.compareAndSet(null, why)) {
            for (ClientChannel channel : channels.values()) {
                channel.state.end(why);
            }
            closeOk.fail(why);
            LockSupport.unpark(heartbeats);
        }
    }

    private void beat() {
        long halfInterval = TimeUnit.SECONDS.toNanos(terms.heartbeatSeconds()) / 2;
        try {
            while (ending.get() == null) {
                long written = out.writes();
                LockSupport.parkNanos(halfInterval);
                if (ending.get() == null && out.writes() == written) {
                    out.sendHeartbeat();
                }
            }
        } catch (IOException ignored) {
            // The reading thread finds the socket broken too, after any reason that the broker gave.
        }
    }
}
