package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import mqsh.store.StoreOptions;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp;

/** A broker in a JVM of its own, which a test can kill. It ends when its standard input does. */
record BrokerProcess(Process process, String url, Map<Protocol, Integer> ports) implements AutoCloseable {

    private static final List<Protocol> PLAIN = List.of(Protocol.AMQP, Protocol.STOMP, Protocol.HTTP);

    /** Without a folder the broker keeps nothing. */
    static BrokerProcess start(Path folder, int segmentBytes, String heap) throws IOException {
        return start(List.of(), folder, segmentBytes, heap);
    }

    /** {@code wrapper} is a command that runs the JVM. */
    static BrokerProcess start(List<String> wrapper, Path folder, int segmentBytes, String heap) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                BrokerProcess.class.getName()));
        if (folder != null) {
            command.addAll(List.of(folder.toString(), String.valueOf(segmentBytes)));
        }
        Process process = new ProcessBuilder(command).start();
        String url = process.inputReader(UTF_8).readLine();
        assertThat(url).withFailMessage(() -> errors(process)).startsWith("amqp://");
        // Its notices would fill the pipe, and then stop it.
        Thread reader = new Thread(() -> process.errorReader(UTF_8).lines().forEach(notice -> {}));
        reader.setUncaughtExceptionHandler((thread, killed) -> {});
        reader.start();
        Map<Protocol, Integer> ports = new EnumMap<>(Protocol.class);
        for (Protocol protocol : PLAIN) {
            ports.put(protocol, Integer.valueOf(process.inputReader(UTF_8).readLine()));
        }
        return new BrokerProcess(process, url, ports);
    }

    private static String errors(Process process) {
        return String.join("\n", process.errorReader(UTF_8).lines().toList());
    }

    Channel channel() throws Exception {
        return Clients.connect(url).createChannel();
    }

    RawAmqp raw() throws IOException {
        return RawAmqp.open(ports.get(Protocol.AMQP), "/");
    }

    /** With SIGKILL. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    public static void main(String[] arguments) throws IOException {
        BrokerBuilder builder = EmbeddedBroker.builder();
        if (arguments.length > 0) {
            builder.storage(new StoreOptions(Path.of(arguments[0]), Integer.parseInt(arguments[1]), 20_000, false));
        }
        EmbeddedBroker broker = builder.start();
        System.out.println(broker.amqpUrl());
        PLAIN.forEach(protocol -> System.out.println(broker.port(protocol)));
        System.in.readAllBytes();
    }
}
