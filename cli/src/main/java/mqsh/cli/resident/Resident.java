package mqsh.cli.resident;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.command.Contexts;
import mqsh.cli.command.Session;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.local.ResidentFolder;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Version;

/** The resident process, from its start until it is stopped, idle, outdated or too large. It finishes what it began. */
public final class Resident {
    /** What only {@code Main} knows: the commands and the drivers. */
    public interface Program {
        /** A new session, with its own connections, none of them open yet. */
        Session session(Contexts contexts, Console console, Environment environment);
    }

    private static final int MOST_COMMANDS = 128;
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

    /** Only a very large message or listing takes the heap past this, and a new process is the way to give it back. */
    private static final long MOST_HEAP_BYTES = 48 * 1024 * 1024;

    private final ResidentFolder folder;
    private final Program program;
    private final String key = UUID.randomUUID().toString();
    private final String proof = UUID.randomUUID().toString();
    private final List<Path> programFiles = List.of(
            Path.of(System.getProperty("java.class.path")),
            Path.of(System.getProperty("java.class.path")).resolveSibling("lib"),
            Path.of(System.getProperty(ResidentFolder.JAVA, "")),
            Path.of(System.getProperty("java.home"), "lib", "modules"),
            Path.of("/etc/localtime"));
    private final List<String> stamps = stamps();
    private final List<String> privileges;
    private final Duration idleLimit =
            Durations.parse(System.getenv().getOrDefault(ResidentFolder.IDLE_VARIABLE, "5m"));
    private final KeptConnections kept = new KeptConnections();
    private final ExecutorService threads =
            Executors.newCachedThreadPool(task -> Daemons.unstarted("mqsh-resident", task));
    private final Semaphore room = new Semaphore(MOST_COMMANDS);
    private final Set<LauncherConnection> running = ConcurrentHashMap.newKeySet();
    private final Cancellation retiring;
    private volatile Deadline idle = Deadline.after(idleLimit);

    /** @param retiring once cancelled, it takes no more commands */
    public Resident(ResidentFolder folder, Program program, Cancellation retiring) throws IOException {
        this.folder = folder;
        this.program = program;
        this.retiring = retiring;
        this.privileges = Caller.of(ProcessHandle.current().pid()).privileges();
    }

    public void run() throws IOException {
        // A JVM of its own would look each name up anew.
        Security.setProperty("networkaddress.cache.ttl", "0");
        Security.setProperty("networkaddress.cache.negative.ttl", "0");
        try (FileChannel lock = FileChannel.open(folder.lock(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET)) {
            if (!Version.build().equals(System.getProperty(ResidentFolder.BUILD)) || lock.tryLock() == null) {
                return;
            }
            server.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), MOST_COMMANDS);
            folder.announce(server.socket().getLocalPort(), key, proof);
            String announced = PlainFiles.stamp(folder.address());
            inBackground(() -> accept(server));
            while (retiring.sleep(CHECK_INTERVAL) && isWanted(announced)) {
                kept.closeExpired();
            }
            retiring.cancel();
            if (announced.equals(PlainFiles.stamp(folder.address()))) {
                Files.deleteIfExists(folder.address());
            }
        }
        do {
            kept.closeAll();
            LockSupport.parkNanos(10_000_000);
        } while (!running.isEmpty());
        kept.closeAll();
    }

    private boolean isWanted(String announced) {
        return !idle.passed()
                && !(BlockingCall.anyUnfinished() && running.isEmpty())
                && stamps.equals(stamps())
                && announced.equals(PlainFiles.stamp(folder.address()))
                && Runtime.getRuntime().totalMemory() <= MOST_HEAP_BYTES;
    }

    private List<String> stamps() {
        return programFiles.stream().map(PlainFiles::stamp).toList();
    }

    private void accept(ServerSocketChannel server) {
        try {
            while (true) {
                Socket socket = server.accept().socket();
                if (room.tryAcquire()) {
                    inBackground(() -> receive(socket));
                } else {
                    socket.close();
                }
            }
        } catch (IOException closed) {
            retiring.cancel();
        }
    }

    private void receive(Socket socket) {
        try (socket) {
            LauncherConnection launcher = new LauncherConnection(socket);
            serve(launcher, launcher.greeting(key));
        } catch (IOException | NumberFormatException ignored) {
            // A client without the key gets no answer.
        } finally {
            room.release();
        }
    }

    private void serve(LauncherConnection launcher, LauncherConnection.Greeting greeting) {
        running.add(launcher);
        try {
            new RelayedCommand(this, launcher).run(greeting);
            idle = Deadline.after(idleLimit);
        } catch (IOException | RuntimeException declined) {
            kept.closeAll();
        } catch (Error broken) {
            retiring.cancel();
        } finally {
            running.remove(launcher);
        }
    }

    void requireLike(Caller caller) throws IOException {
        if (!stamps.equals(stamps())) {
            retiring.cancel();
        }
        Declined.unless(!retiring.isCancelled(), "this process is ending");
        Declined.unless(privileges.equals(caller.privileges()), "it has other rights, or sees other files");
    }

    void retire() {
        retiring.cancel();
    }

    /** Ends the process as soon as all other commands have. */
    void abandon(LauncherConnection launcher) {
        retire();
        running.remove(launcher);
    }

    void inBackground(Runnable task) {
        threads.execute(task);
    }

    Program program() {
        return program;
    }

    KeptConnections kept() {
        return kept;
    }

    String proof() {
        return proof;
    }
}
