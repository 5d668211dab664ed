package mqsh.cli.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import mqsh.cli.support.Daemons;

/** Mosquitto on a free loopback port, with nothing on disk. Anyone may use any topic but those under {@code refused}. */
public record Mosquitto(Process process, int port) implements AutoCloseable {
    private static final int ATTEMPTS = 5;

    private static Mosquitto shared;

    /** One for all the tests of this JVM, which ends with it. Do not close it. */
    public static synchronized Mosquitto shared() {
        if (shared == null) {
            try {
                Path rules = Files.writeString(
                        Files.createTempFile(Path.of("target").toAbsolutePath(), "mosquitto", ".acl"),
                        "topic deny refused/#\ntopic readwrite #\n");
                shared = start(rules.getParent(), "acl_file " + rules);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** It cannot choose a port by itself, and another process may take the one that was free a moment ago. */
    public static Mosquitto start(Path folder, String settings) throws IOException {
        StringBuilder log = new StringBuilder();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
            Path file = Files.writeString(Files.createTempFile(folder, "mosquitto", ".conf"), """
                    user %s
                    allow_anonymous true
                    max_queued_messages 100000000
                    set_tcp_nodelay true
                    listener %d 127.0.0.1
                    %s
                    """.formatted(
                            System.getProperty("user.name"), port, settings));
            Process process = new ProcessBuilder("/usr/sbin/mosquitto", "-c", file.toString())
                    .redirectErrorStream(true)
                    .start();
            BufferedReader lines = process.inputReader();
            for (String line;
                    (line = lines.readLine()) != null;
                    log.append(line).append('\n')) {
                if (line.endsWith(" running")) {
                    Daemons.start("mosquitto's log", () -> lines.lines().forEach(ignored -> {}));
                    return new Mosquitto(process, port);
                }
            }
        }
        throw new IOException("Mosquitto did not start:\n" + log);
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }
}
