package mqsh.cli.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.support.Deadline;
import org.jspecify.annotations.Nullable;

/** A TCP relay on loopback in front of a test's broker, which cuts or freezes its connections after so many bytes. */
public final class Relay implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicLong budget;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final boolean freezes;
    private final AtomicReference<@Nullable Trigger> trigger = new AtomicReference<>();
    private volatile Deadline stall = Deadline.after(Duration.ZERO);

    private record Trigger(String bytes, Runnable action) {}

    /** Both directions count. Afterwards it relays new connections without limit. */
    public Relay(int targetPort, long bytesUntilCut) throws IOException {
        this(targetPort, bytesUntilCut, false);
    }

    /** As a broker that hangs: old and new connections stay open, and nothing passes. */
    public static Relay freezing(int targetPort, long bytesUntilFrozen) throws IOException {
        return new Relay(targetPort, bytesUntilFrozen, true);
    }

    private Relay(int targetPort, long bytesUntilFault, boolean freezes) throws IOException {
        this.freezes = freezes;
        budget = new AtomicLong(bytesUntilFault);
        inBackground(() -> {
            while (true) {
                Socket client = server.accept();
                Socket target = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                sockets.addAll(List.of(client, target));
                inBackground(() -> copy(client, target));
                inBackground(() -> copy(target, client));
            }
        });
    }

    public int port() {
        return server.getLocalPort();
    }

    /** For one made by {@link #freezing}. */
    public void freeze() {
        budget.set(0);
    }

    /** Nothing passes for so long from now, and then all goes on. */
    public void stall(Duration time) {
        stall = Deadline.after(time);
    }

    /** Runs the action once, just before it passes on the first bytes that contain these. */
    public void before(byte[] bytes, Runnable action) {
        trigger.set(new Trigger(new String(bytes, ISO_8859_1), action));
    }

    /** Cuts every connection in place of passing on the first bytes that contain these. */
    public void cutBefore(byte[] bytes) {
        before(bytes, () -> {
            try {
                cut();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** How many clients have connected so far. */
    public int accepted() {
        return sockets.size() / 2;
    }

    public long open() {
        return sockets.stream().filter(socket -> !socket.isClosed()).count() / 2;
    }

    public void cut() throws IOException {
        budget.set(Long.MAX_VALUE);
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Void copy(Socket from, Socket to) throws IOException, InterruptedException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] buffer = new byte[8192];
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                if (budget.addAndGet(-count) < 0) {
                    if (freezes) {
                        closed.await();
                    }
                    cut();
                }
                while (!stall.passed()) {
                    if (closed.await(10, TimeUnit.MILLISECONDS)) {
                        return null;
                    }
                }
                Trigger armed = trigger.get();
                if (armed != null
                        && new String(buffer, 0, count, ISO_8859_1).contains(armed.bytes())
                        && trigger.compareAndSet(armed, null)) {
                    armed.action().run();
                }
                to.getOutputStream().write(buffer, 0, count);
            }
        }
        return null;
    }

    /** Each task ends with the exception of a closed socket. */
    private static void inBackground(Callable<Void> task) {
        Thread thread = new Thread(new FutureTask<>(task), "relay");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
        closed.countDown();
        cut();
    }
}
