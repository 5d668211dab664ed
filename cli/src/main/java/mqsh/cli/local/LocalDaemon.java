package mqsh.cli.local;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Version;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.server.StartException;

/** The local broker's own process, from its start until it is stopped, has been idle for long, or gives way to another build. */
public record LocalDaemon(LocalFolder folder, Duration idleLimit, Consumer<String> log) {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

    private record Running(
            EmbeddedBroker broker,
            LocalFolder.State state,
            String password,
            LocalFolder.Identity lock,
            LocalFolder.Identity data) {}

    static List<String> command(LocalFolder folder, Environment environment) {
        List<String> command = DetachedJava.command();
        // The launcher's choice of collector and heap, then the user's options, split as the launcher splits them.
        String options = System.getProperty("mqsh.memory", "") + " "
                + environment.variables().getOrDefault("MQSH_JAVA_OPTS", "");
        Pattern.compile("[ \t\n]+")
                .splitAsStream(options)
                .filter(word -> !word.isEmpty())
                .forEach(command::add);
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of(
                "-cp", classPath, "mqsh.cli.Main", "local", "run", folder.path().toString()));
        return command;
    }

    public void run(Cancellation cancellation) {
        // The client has created the lock file. If it is gone, no client would be waiting on a new one.
        try {
            LocalFolder.Identity lock = LocalFolder.Identity.of(folder.lock());
            try (FileChannel locks = FileChannel.open(folder.lock(), StandardOpenOption.WRITE)) {
                if (LocalFolder.Lock.ALIVE.acquire(locks, Duration.ofSeconds(2)) == null) {
                    throw new RefusedException("the local broker is running already");
                }
                serve(locks, lock, cancellation);
            }
        } catch (IOException e) {
            throw folder.unusable(e);
        } catch (StartException e) {
            throw new UnexpectedException(String.valueOf(e.getMessage()), e);
        }
    }

    private void serve(FileChannel locks, LocalFolder.Identity lock, Cancellation cancellation) throws IOException {
        folder.ensurePassword(UUID.randomUUID().toString());
        String password = folder.password();
        EmbeddedBroker broker = start(password);
        // Suspending saves the data, and closing then does nothing. If the data folder is gone, it is only closed.
        try (broker) {
            LocalFolder.Identity data = LocalFolder.Identity.of(folder.data());
            try {
                if (lock.isGone()) {
                    throw folder.removed();
                }
                Map<String, Integer> ports = new TreeMap<>();
                broker.ports().forEach((protocol, port) -> ports.put(protocol.scheme(), port));
                Running running = new Running(
                        broker,
                        new LocalFolder.State(ProcessHandle.current().pid(), Version.build(), ports),
                        password,
                        lock,
                        data);
                folder.save(running.state());
                try (FileLock ready = LocalFolder.Lock.READY.acquire(locks, Durations.FOREVER)) {
                    log.accept("stopping: " + awaitEnd(running, cancellation));
                }
            } finally {
                if (!data.isGone()) {
                    broker.suspend();
                }
            }
        }
    }

    /** Starts on the same ports as last time if they are free, so that an application's settings stay valid. */
    private EmbeddedBroker start(String password) throws IOException {
        Map<String, Integer> before = folder.state().ports();
        BrokerBuilder builder = BrokerBuilders.create()
                .dataDirectory(folder.data())
                .user(LocalFolder.USER, password)
                .notices(log);
        for (Protocol protocol : Protocol.values()) {
            if (!protocol.isSecure()) {
                builder.listen(protocol, ifFree(before.getOrDefault(protocol.scheme(), 0)));
            }
        }
        return builder.start();
    }

    private static int ifFree(int port) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return port;
        } catch (IOException taken) {
            return 0;
        }
    }

    /** Returns why it ends. */
    private String awaitEnd(Running running, Cancellation cancellation) throws IOException {
        EmbeddedBroker broker = running.broker();
        while (cancellation.sleep(CHECK_INTERVAL) && !Files.exists(folder.stopRequest())) {
            if (running.lock().isGone() || running.data().isGone()) {
                return "its files were removed";
            }
            if (!folder.state().equals(running.state())) {
                folder.save(running.state());
            }
            folder.ensurePassword(running.password());
            // A client touches the lock file before it connects.
            long touched = folder.lock().toFile().lastModified();
            if (broker.idleTime().compareTo(idleLimit) > 0
                    && System.currentTimeMillis() - touched > idleLimit.toMillis()) {
                return "no clients for " + Durations.format(idleLimit);
            }
            if (Files.exists(folder.retirement())) {
                if (broker.connectionCount() == 0) {
                    return "another version of mqsh takes over";
                }
                Files.delete(folder.retirement());
            }
        }
        return "asked to";
    }
}
