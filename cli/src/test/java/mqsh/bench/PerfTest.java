package mqsh.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RabbitMQ's own load tool, with persistent, confirmed messages in a durable queue. */
final class PerfTest {
    private PerfTest() {}

    /** The average rate that it reports: of receiving, or of sending if there is no consumer. */
    static double rate(Lab lab, BenchTarget broker, String options) throws Exception {
        List<String> arguments = new ArrayList<>(List.of("--uri", broker.url(), "--metrics-format", "default"));
        arguments.addAll(List.of(("--queue perf-test --auto-delete false --flag persistent " + options).split(" ")));
        Path output = lab.folder.resolve("perf-test.out");
        lab.run(lab.peer("perf-test", "com.rabbitmq.perf.PerfTest", arguments.toArray(String[]::new))
                .redirectOutput(output.toFile()));
        lab.run(lab.mqsh(broker, "queue", "delete", "perf-test", "--force"));
        String side = options.contains("--consumers 0") ? "sending" : "receiving";
        Matcher rate = Pattern.compile(side + " rate avg: (\\d+)").matcher(Files.readString(output));
        if (!rate.find()) {
            throw new IllegalStateException("PerfTest printed no rate: " + Files.readString(output));
        }
        return Double.parseDouble(rate.group(1));
    }
}
