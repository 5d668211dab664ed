package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Frames;
import mqsh.amqp1.SessionFlow;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.ConnectionLostException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.VhostRefusedException;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A connection with one session, used by one publisher or source at a time. It has a reader thread and a writer thread,
 * so callers never block on the socket. This object's lock guards its state and that of its links.
 */
final class Amqp1ClientConnection implements SessionFlow.Output {
    static final Duration SILENCE = Duration.ofSeconds(60);

    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration GOODBYE = Duration.ofSeconds(1);

    final String name;
    final SessionFlow flow;

    private final Amqp1Dialer.Opened opened;
    private final Frames frames;
    private final Map<Long, ClientLink> byHandle = new HashMap<>();
    private final Map<Long, ClientLink> byPeerHandle = new HashMap<>();
    private final Semaphore flushes = new Semaphore(0);
    private FieldWriter unsent = new FieldWriter();
    private Consumer<Disposition> dispositions = unused -> {};
    private @Nullable Failure failure;
    private boolean begun;

    private Amqp1ClientConnection(Amqp1Dialer.Opened opened, String name) {
        this.opened = opened;
        this.name = name;
        this.frames = opened.frames();
        this.flow = new SessionFlow(frames, this, 0, opened.peer().getMaxFrameSize());
    }

    /** A broker that refuses the virtual host says so only after its open, so this waits for the session too. */
    static Amqp1ClientConnection over(Amqp1Dialer.Opened opened, String name) {
        Amqp1ClientConnection connection = new Amqp1ClientConnection(opened, name);
        connection.flow.send(connection.flow.begin());
        Daemons.start("mqsh-amqp1-reader", connection::read);
        Daemons.start("mqsh-amqp1-writer", connection::write);
        try {
            connection.awaitAnswer(() -> connection.begun);
        } catch (Failure refusal) {
            connection.cut();
            throw VhostRefusedException.ifRefused(refusal);
        }
        return connection;
    }

    String property(String property) {
        Map<Symbol, Object> properties = requireNonNullElse(opened.peer().getProperties(), Map.of());
        return String.valueOf(properties.getOrDefault(Symbol.valueOf(property), ""));
    }

    @Override
    public FieldWriter buffer() {
        return unsent;
    }

    @Override
    public void body(byte[] body, int from, int to) {
        unsent.bytes(body, from, to);
    }

    /** Why the connection or its session has ended, if it has. */
    synchronized @Nullable Failure failure() {
        return failure;
    }

    /** Sets the listener for the outcomes of sent messages. It runs on the reader thread. */
    synchronized void onDisposition(Consumer<Disposition> listener) {
        dispositions = listener;
    }

    /** Sends the attach, without waiting for the answer. */
    synchronized ClientLink attach(Attach attach) {
        long handle = 0;
        while (byHandle.containsKey(handle)) {
            handle++;
        }
        if (attach.getName() == null) {
            attach.setName("mqsh-" + UUID.randomUUID());
        }
        if (attach.getRole() == Role.SENDER) {
            attach.setInitialDeliveryCount(0);
        }
        ClientLink link = new ClientLink(this, attach.setHandle(handle));
        byHandle.put(handle, link);
        flow.send(attach);
        return link;
    }

    synchronized void forget(ClientLink link) {
        byHandle.values().remove(link);
        byPeerHandle.values().remove(link);
    }

    void flush() {
        flushes.release();
    }

    /** Sends what is buffered. Returns whether the condition came true in time, and throws if the connection ends first. */
    synchronized boolean await(BooleanSupplier condition, Duration time) {
        if (unsent.size() > 0) {
            flush();
        }
        Deadline deadline = Deadline.after(time);
        while (!condition.getAsBoolean()) {
            if (failure != null) {
                throw failure;
            }
            if (deadline.passed()) {
                return false;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline.remaining().toNanos());
            } catch (InterruptedException e) {
                throw new CancelledException();
            }
        }
        return true;
    }

    /** Waits for the broker's answer, and closes the connection if none comes in time. */
    void awaitAnswer(BooleanSupplier answered) {
        Duration timeout = ResponseTimeout.atMost(ANSWER_TIMEOUT);
        if (!await(answered, timeout)) {
            ResponseTimeout.expired(timeout);
            throw fail(new UnreachableException(name + " did not answer in time"));
        }
    }

    void close() {
        try {
            synchronized (this) {
                if (failure == null) {
                    frames.write(unsent, 0, new Close());
                    await(() -> failure != null, ResponseTimeout.atMost(GOODBYE));
                }
            }
        } finally {
            cut();
        }
    }

    void cut() {
        fail(new UnreachableException("the connection to " + name + " was closed"));
    }

    private synchronized Failure fail(Failure why) {
        failure = failure == null ? why : failure;
        byHandle.values().forEach(ClientLink::connectionEnded);
        Sockets.closeQuietly(opened.plain());
        flush();
        notifyAll();
        return failure;
    }

    private void read() {
        byte[] bytes = new byte[64 << 10];
        try {
            InputStream in = opened.socket().getInputStream();
            for (int count = 0; count >= 0; count = in.read(bytes)) {
                receive(ByteBuffer.wrap(bytes, 0, count));
            }
            throw new EOFException("the broker hung up");
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            fail(new ConnectionLostException(name, e));
        }
    }

    private synchronized void receive(ByteBuffer input) {
        int before = unsent.size();
        frames.append(input);
        for (Amqp1Frame frame; failure == null && (frame = frames.peek()) != null; ) {
            frames.consume();
            handle(frame, frame.performative);
        }
        if (unsent.size() > before) {
            flush();
        }
        notifyAll();
    }

    private void handle(Amqp1Frame frame, @Nullable Object performative) {
        if (performative instanceof Transfer transfer) {
            flow.receivedTransfer();
            linkAt(transfer.getHandle()).received(transfer, frame);
        } else if (performative instanceof Disposition disposition && disposition.getRole() == Role.RECEIVER) {
            dispositions.accept(disposition);
        } else if (performative instanceof Disposition disposition && disposition.getState() instanceof Released) {
            fail(new UnreachableException(name + " took back messages that were held for too long"));
        } else if (performative instanceof Flow given) {
            flow.receivedFlow(given);
            ClientLink link = given.hasHandle() ? byPeerHandle.get(given.getHandle()) : null;
            if (link != null) {
                link.flowed(given);
            }
        } else if (performative instanceof Attach answer) {
            byHandle.values().stream()
                    .filter(link -> link.isAnsweredBy(answer))
                    .findFirst()
                    .ifPresent(link -> {
                        byPeerHandle.put(answer.getHandle(), link);
                        link.attached(answer);
                    });
        } else if (performative instanceof Detach detach && byPeerHandle.containsKey(detach.getHandle())) {
            requireNonNull(byPeerHandle.remove(detach.getHandle())).detached(detach.getError());
        } else if (performative instanceof Begin begin) {
            flow.begun(begin);
            begun = true;
        } else if (performative instanceof End end) {
            fail(Amqp1Errors.of(end.getError(), name, "ended the session"));
        } else if (performative instanceof Close close) {
            fail(Amqp1Errors.of(close.getError(), name, "closed the connection"));
        }
    }

    private ClientLink linkAt(long handle) {
        ClientLink link = byPeerHandle.get(handle);
        if (link == null) {
            throw new InvalidValueException("the broker sent a message on a link that is not attached");
        }
        return link;
    }

    private void write() {
        long idleMillis = opened.peer().getIdleTimeout();
        try {
            OutputStream out = opened.socket().getOutputStream();
            while (failure() == null) {
                boolean idle =
                        !flushes.tryAcquire(idleMillis == 0 ? Integer.MAX_VALUE : idleMillis / 2 + 1, MILLISECONDS);
                flushes.drainPermits();
                FieldWriter due = takeUnsent(idle);
                out.write(due.array(), 0, due.size());
            }
        } catch (IOException | InterruptedException e) {
            // The reader thread reports the failure, after it has handled the broker's last frames.
        }
    }

    private synchronized FieldWriter takeUnsent(boolean idle) {
        if (idle) {
            frames.write(unsent, 0, null);
        }
        FieldWriter due = unsent;
        unsent = new FieldWriter();
        return due;
    }
}
