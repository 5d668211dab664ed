package mqsh.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.server.Protocol;

/** A running {@code mqsh serve}, and its URLs by scheme. */
record Served(Process process, Map<String, String> urls) implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Served start(Lab lab, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("serve", "-o", "json"));
        for (Protocol protocol : Protocol.values()) {
            if (!protocol.isSecure()) {
                arguments.add("--" + protocol.scheme() + "-port=0");
            }
        }
        arguments.addAll(List.of(options));
        Process process = lab.mqsh(arguments.toArray(String[]::new))
                .redirectOutput(ProcessBuilder.Redirect.PIPE)
                .start();
        return new Served(
                process,
                JSON.createParser(process.inputReader(UTF_8)).readValueAs(new TypeReference<Map<String, String>>() {}));
    }

    int port(Protocol protocol) {
        return URI.create(urls.get(protocol.scheme())).getPort();
    }

    BenchTarget endpoint() {
        return new BenchTarget(port(Protocol.AMQP), port(Protocol.HTTP), "/");
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
