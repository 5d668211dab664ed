package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import mqsh.store.StoreOptions;

/** A broker in a JVM of its own, which a test can kill. It ends when its standard input does. */
record BrokerProcess(Process process, String url, Map<Protocol, Integer> ports) implements AutoCloseable {

    private static final List<Protocol> PLAIN = List.of(Protocol.AMQP, Protocol.STOMP, Protocol.HTTP);

    /** Without a folder the broker keeps nothing. */
    static BrokerProcess start(Path folder, int segmentBytes, String heap) throws IOException {
        List<String> command = new ArrayList<>(List.of(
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
        Map<Protocol, Integer> ports = new EnumMap<>(Protocol.class);
        for (Protocol protocol : PLAIN) {
            ports.put(protocol, Integer.valueOf(process.inputReader(UTF_8).readLine()));
        }
        return new BrokerProcess(process, url, ports);
    }

    private static String errors(Process process) {
        return String.join("\n", process.errorReader(UTF_8).lines().toList());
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
