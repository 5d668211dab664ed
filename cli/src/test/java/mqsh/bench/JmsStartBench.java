package mqsh.bench;

import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import mqsh.bench.Row.Unit;
import org.apache.activemq.ActiveMQConnectionFactory;

/** From launching ActiveMQ until a JMS client has logged in: {@code serve --broker activemq} beside Debian's launcher. */
final class JmsStartBench {
    private static final int RUNS = 5;
    private static final Path DEBIANS = Path.of("/etc/activemq/instances-available/main/activemq.xml");

    private interface Launch {
        ProcessBuilder on(int port) throws IOException;
    }

    private JmsStartBench() {}

    static void run(Lab lab) throws Exception {
        double ours = millis(
                lab,
                port -> lab.mqsh(
                        "serve", "--broker=activemq", "--jms-port=" + port, "--stomp-port=0", "--http-port=0"));
        double asShipped = millis(lab, port -> {
            Path data = Files.createTempDirectory(lab.folder, "data");
            String configuration =
                    Files.readString(DEBIANS).replace("61616", "" + port).replace("${activemq.base}", data.toString());
            return debian(lab, "xbean:file:" + Files.writeString(data.resolve("activemq.xml"), configuration));
        });
        String work = "`serve --broker activemq`, from launch to the first connection";
        new Row(work, Unit.MILLIS, ours, "Debian's `activemq console`", asShipped, "2x").print();
        double inMemory = millis(
                lab,
                port -> debian(
                        lab,
                        "'broker:(tcp://127.0.0.1:" + port + ")?persistent=false&schedulerSupport=true&useJmx=true'"));
        new Row(work, Unit.MILLIS, ours, "The same, in memory and without its XML", inMemory, "").print();
    }

    /** As this user, and with all its files in the scratch folder. */
    private static ProcessBuilder debian(Lab lab, String configuration) {
        ProcessBuilder launcher = lab.command("/usr/bin/activemq", "console", configuration);
        for (String folder : List.of("ACTIVEMQ_CONF", "ACTIVEMQ_DATA", "ACTIVEMQ_TMP")) {
            launcher.environment().put(folder, lab.folder.toString());
        }
        launcher.environment().put("ACTIVEMQ_USER", System.getProperty("user.name"));
        launcher.environment()
                .put(
                        "ACTIVEMQ_PIDFILE",
                        lab.folder.resolve(UUID.randomUUID() + ".pid").toString());
        return launcher;
    }

    private static double millis(Lab lab, Launch launch) throws Exception {
        return lab.median(RUNS, () -> {
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
            ProcessBuilder command = launch.on(port);
            long start = System.nanoTime();
            Process broker = command.start();
            try {
                Connection connection = await().atMost(Duration.ofMinutes(2))
                        .pollInSameThread()
                        .pollInterval(Duration.ofMillis(10))
                        .ignoreExceptionsInstanceOf(JMSException.class)
                        .until(() -> loggedIn(port), Objects::nonNull);
                double millis = (System.nanoTime() - start) / 1e6;
                connection.close();
                return millis;
            } finally {
                broker.descendants().forEach(ProcessHandle::destroyForcibly);
                broker.destroyForcibly().waitFor();
            }
        });
    }

    private static Connection loggedIn(int port) throws JMSException {
        Connection connection = new ActiveMQConnectionFactory("tcp://127.0.0.1:" + port).createConnection();
        connection.start();
        return connection;
    }
}
