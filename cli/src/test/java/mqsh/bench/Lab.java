package mqsh.bench;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import mqsh.testing.RabbitMq;
import org.assertj.core.util.Throwables;

/** What one benchmark works with: a scratch folder, the real launcher, and brokers that end when it does. */
final class Lab implements AutoCloseable {
    private static final int QUICK_DIVISOR = 50;

    final Path folder = Files.createTempDirectory("mqsh-bench");
    private final boolean quick;
    private final Deque<AutoCloseable> cleanUps = new ArrayDeque<>();

    Lab(boolean quick) throws IOException {
        this.quick = quick;
        closeLater(() -> run(new ProcessBuilder("rm", "-rf", folder.toString())));
    }

    /** The size to use in place of the full one. */
    int scaled(int full) {
        return quick ? Math.max(1, full / QUICK_DIVISOR) : full;
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        cleanUps.push(resource);
        return resource;
    }

    /** scripts/mqsh with a home and a JVM of its own. Its output is discarded unless the caller redirects it. */
    ProcessBuilder mqsh(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Path.of("scripts/mqsh").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = command(command.toArray(String[]::new));
        builder.environment().put("MQSH_HOME", folder.resolve("home").toString());
        builder.environment().putAll(Map.of("MQSH_RESIDENT", "off", "MQSH_PREPARE", "wait"));
        return builder;
    }

    ProcessBuilder mqsh(BenchTarget broker, String... arguments) {
        ProcessBuilder builder = mqsh(arguments);
        builder.environment().putAll(Map.of("MQSH_URL", broker.url(), "MQSH_API", broker.api()));
        return builder;
    }

    /** A class run on the class path of one of the peers in scripts/bench-peers.xml, with the JVM's defaults. */
    ProcessBuilder peer(String name, String mainClass, String... arguments) {
        Path target = Path.of("cli/target").toAbsolutePath();
        ProcessBuilder builder = command(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                target.resolve("peers/" + name + "/*") + ":" + target.resolve("test-classes"),
                mainClass);
        builder.command().addAll(List.of(arguments));
        return builder;
    }

    ProcessBuilder rabbitMqAdmin(BenchTarget rabbit, String... arguments) {
        ProcessBuilder builder = command(
                requireNonNull(
                        System.getenv("MQSH_BENCH_RABBITMQADMIN"), "scripts/bench sets MQSH_BENCH_RABBITMQADMIN"),
                "--host=127.0.0.1",
                "--port=" + rabbit.httpPort(),
                "--vhost=" + rabbit.vhost());
        builder.command().addAll(List.of(arguments));
        return builder;
    }

    /** Any program, in the scratch folder. What it writes to standard error is shown only if it fails. */
    ProcessBuilder command(String... command) {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(folder.resolve("errors").toFile());
    }

    /** Runs a whole process, which must succeed, and returns the milliseconds it took. */
    double run(ProcessBuilder command) throws Exception {
        long start = System.nanoTime();
        return finish(command.start(), command, start);
    }

    /** Like {@link #run}, and returns the peak resident megabytes as well. */
    Measured measure(ProcessBuilder command) throws Exception {
        long start = System.nanoTime();
        Process process = command.start();
        double peak = 0;
        while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, ResidentUnderTest.peakMegabytes(process.pid()));
        }
        return new Measured(finish(process, command, start), peak);
    }

    record Measured(double millis, double peakMegabytes) {}

    private double finish(Process process, ProcessBuilder command, long startNanos) throws Exception {
        int status = process.waitFor();
        double millis = (System.nanoTime() - startNanos) / 1e6;
        if (status != 0) {
            throw new IOException(
                    command.command() + " exited with " + status + ": " + Files.readString(folder.resolve("errors")));
        }
        return millis;
    }

    /** {@code mqsh serve} on free ports. */
    Served serve(String... options) throws IOException {
        return closeLater(Served.start(this, options));
    }

    /** A new virtual host on the private RabbitMQ node. */
    BenchTarget rabbitMq() {
        RabbitMq node = RabbitMq.node();
        String vhost = node.api().createVhost();
        closeLater(() -> node.api().deleteVhost(vhost));
        return new BenchTarget(node.amqpPort(), node.httpPort(), vhost);
    }

    /** The median of the runs, after one more to warm up. */
    double median(int runs, Callable<Double> measurement) throws Exception {
        measurement.call();
        double[] results = new double[quick ? 1 : runs];
        for (int i = 0; i < results.length; i++) {
            results[i] = measurement.call();
        }
        Arrays.sort(results);
        return results[results.length / 2];
    }

    @Override
    public void close() {
        List<String> failures = new ArrayList<>();
        for (AutoCloseable cleanUp : cleanUps) {
            try {
                cleanUp.close();
            } catch (Exception e) {
                failures.add(Throwables.getStackTrace(e));
            }
        }
        assertThat(failures).isEmpty();
    }
}
