package mqsh.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A million messages through {@code move}, {@code dump --take} and {@code replay}, beside plain {@code send --lines} on the same broker. */
final class WorkbenchBench {
    private final Lab lab;
    private final String broker;
    private final BenchTarget endpoint;
    private final int messages;

    private WorkbenchBench(Lab lab, String broker, BenchTarget endpoint) {
        this.lab = lab;
        this.broker = broker;
        this.endpoint = endpoint;
        this.messages = lab.scaled(1_000_000);
    }

    static void run(Lab lab) throws Exception {
        new WorkbenchBench(lab, "`serve --data`", lab.serve("--data", "data").endpoint()).measure();
        new WorkbenchBench(lab, "RabbitMQ", lab.rabbitMq()).measure();
    }

    private void measure() throws Exception {
        Path lines = Files.write(
                lab.folder.resolve("lines.jsonl"),
                IntStream.range(0, messages)
                        .mapToObj(
                                id -> "{\"id\":" + id + ",\"status\":\"created\",\"customer\":\"acme\",\"total\":12.5}")
                        .toList());
        double plain = rate(lab.measure(mqsh("send", "first", "--lines", "--file", lines.toString(), "--create")));
        report("move", mqsh("move", "first", "second", "--create"), plain);
        report(
                "dump --take",
                mqsh("dump", "second", "--take")
                        .redirectOutput(lab.folder.resolve("dump.jsonl").toFile()),
                plain);
        report("replay", mqsh("replay", "dump.jsonl"), plain);

        Path back = lab.folder.resolve("back.jsonl");
        lab.run(mqsh("receive", "second", "--all").redirectOutput(back.toFile()));
        assertThat(Files.mismatch(lines, back))
                .as("the first byte that did not survive")
                .isEqualTo(-1);
    }

    private void report(String command, ProcessBuilder process, double plain) throws Exception {
        Lab.Measured measured = lab.measure(process);
        String work = String.format(Locale.ROOT, "`%s` of %,d messages on %s", command, messages, broker);
        new Row(work, Row.Unit.PER_SECOND, rate(measured), "`send --lines`", plain, "0.5x").print();
        Row.alone(work + ", peak resident", Row.Unit.MEGABYTES, measured.peakMegabytes(), "under 256 MB")
                .print();
    }

    private double rate(Lab.Measured measured) {
        return messages / measured.millis() * 1000;
    }

    private ProcessBuilder mqsh(String... arguments) {
        ProcessBuilder builder = lab.mqsh(arguments);
        builder.environment().putAll(Map.of("MQSH_URL", endpoint.url(), "MQSH_API", endpoint.api()));
        return builder;
    }
}
