package mqsh.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Qpid Broker-J in a JVM of its own, at its leanest: AMQP 0-9-1 on loopback, a memory store and nothing else. */
record Qpid(Process process, BenchTarget endpoint) implements AutoCloseable {
    private static final String CONFIGURATION = """
            {"name": "peer", "modelVersion": "9.0",
             "authenticationproviders": [{"name": "plain", "type": "Plain", "secureOnlyMechanisms": [],
               "users": [{"name": "guest", "password": "guest", "type": "managed"}]}],
             "ports": [{"name": "AMQP", "bindingAddress": "127.0.0.1", "port": %d, "authenticationProvider": "plain",
               "sessionCountLimit": 2047, "virtualhostaliases": [{"name": "byName", "type": "nameAlias"}]}],
             "virtualhostnodes": [{"name": "peer", "type": "Memory",
               "virtualHostInitialConfiguration": "{\\"type\\": \\"Memory\\"}"}]}
            """;

    static Qpid start(Lab lab) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path configuration = Files.writeString(lab.folder.resolve("qpid.json"), CONFIGURATION.replace("%d", "" + port));
        Process process = lab.peer(
                        "qpid", Launcher.class.getName(), configuration.toUri().toString())
                .redirectOutput(ProcessBuilder.Redirect.PIPE)
                .start();
        assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("ready");
        return new Qpid(process, new BenchTarget(port, 0, "peer"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** Runs on Qpid's class path, which this code is not compiled against. */
    public static final class Launcher {
        private Launcher() {}

        public static void main(String[] arguments) throws Exception {
            Object launcher = Class.forName("org.apache.qpid.server.SystemLauncher")
                    .getConstructor()
                    .newInstance();
            launcher.getClass()
                    .getMethod("startup", Map.class)
                    .invoke(
                            launcher,
                            Map.of(
                                    "type",
                                    "Memory",
                                    "initialConfigurationLocation",
                                    arguments[0],
                                    "startupLoggedToSystemOut",
                                    false));
            System.out.println("ready");
            System.in.readAllBytes();
        }
    }
}
