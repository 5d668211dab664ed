package mqsh.cli.local;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Durations;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Version;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.server.StartException;

/** The local broker's own process, from its start until it is stopped, has been idle for long, or gives way to another build. */
public record LocalDaemon(LocalFolder folder, Duration idleLimit, Consumer<String> log) {
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

    /** Runs it in a session of its own, so that neither the caller's Ctrl-C nor the closing of a terminal reaches it. */
    static List<String> command(LocalFolder folder) {
        List<String> command = new ArrayList<>();
        if (Files.isExecutable(Path.of("/usr/bin/setsid"))) {
            command.add("/usr/bin/setsid");
        } else if (Files.isExecutable(Path.of("/bin/sh"))) {
            command.addAll(List.of("/bin/sh", "-c", "trap '' HUP INT; exec \"$@\"", "sh"));
        }
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xlog:disable",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Xms48m",
                "-Xmn32m"));
        String archive = System.getProperty("mqsh.archive");
        if (archive != null) {
            command.add("-XX:SharedArchiveFile=" + archive);
        }
        String classPath = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        command.addAll(List.of(
                "-cp", classPath, "mqsh.cli.Main", "local", "run", folder.path().toString()));
        return command;
    }

    public void run(Cancellation cancellation) {
        try (FileChannel locks = folder.openLock()) {
            if (LocalFolder.Lock.ALIVE.acquire(locks, Duration.ofSeconds(2)) == null) {
                throw Failure.refused("the local broker is running already");
            }
            EmbeddedBroker broker = start();
            try {
                Map<String, Integer> ports = new TreeMap<>();
                broker.ports().forEach((protocol, port) -> ports.put(protocol.scheme(), port));
                folder.save(new LocalFolder.State(ProcessHandle.current().pid(), Version.build(), ports));
                try (FileLock ready = LocalFolder.Lock.READY.acquire(locks, Durations.FOREVER)) {
                    log.accept("stopping: " + awaitEnd(broker, cancellation));
                }
            } finally {
                broker.suspend();
            }
        } catch (IOException e) {
            throw folder.unusable(e);
        } catch (StartException e) {
            throw new Failure(ExitCode.OTHER, String.valueOf(e.getMessage()), e);
        }
    }

    /** On the ports it had last time, where they are still free, so that an application's settings stay right. */
    private EmbeddedBroker start() throws IOException {
        Map<String, Integer> before = folder.state().ports();
        folder.ensurePassword();
        BrokerBuilder builder = EmbeddedBroker.builder()
                .dataDirectory(folder.data())
                .user(LocalFolder.USER, folder.password())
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
    private String awaitEnd(EmbeddedBroker broker, Cancellation cancellation) throws IOException {
        while (cancellation.sleep(CHECK_INTERVAL)) {
            // A client touches the lock file before it connects.
            long touched = folder.lock().toFile().lastModified();
            if (touched == 0) {
                return "its folder is gone";
            }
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
