package mqsh.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mqsh.cli.Main;
import mqsh.cli.output.Console;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Environment;

/**
 * Runs mqsh in this process, as {@code Main} would. Immutable: each {@code with} gives another.
 *
 * <pre>{@code
 * Cli mqsh = Cli.in(home).on(url, api);
 * mqsh.ok("send", "orders", "hello", "--create");
 * mqsh.run("receive", "ordres").assertFailed(4, "Did you mean 'orders'?");
 * }</pre>
 */
public record Cli(
        Path home,
        Map<String, String> variables,
        Supplier<InputStream> input,
        UnaryOperator<OutputStream> output,
        boolean terminal) {
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    /**
     * With nothing set but a home.
     *
     * @param home is MQSH_HOME and the working directory
     */
    public static Cli in(Path home) {
        return new Cli(
                home,
                Map.of("MQSH_HOME", home.toString(), "PATH", System.getenv("PATH")),
                InputStream::nullInputStream,
                UnaryOperator.identity(),
                false);
    }

    public Cli on(String url) {
        return with("MQSH_URL", url);
    }

    public Cli on(String url, String api) {
        return on(url).with("MQSH_API", api);
    }

    public Cli with(String variable, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(variable, value);
        return new Cli(home, more, input, output, terminal);
    }

    public Cli withInput(String text) {
        return withInput(text.getBytes(UTF_8));
    }

    public Cli withInput(byte[] bytes) {
        return withInput(new ByteArrayInputStream(bytes));
    }

    public Cli withInput(InputStream stream) {
        return new Cli(home, variables, () -> stream, output, terminal);
    }

    /** Puts a stream, such as one that stalls or fails, in front of the captured standard output. */
    public Cli withOutput(UnaryOperator<OutputStream> wrapper) {
        return new Cli(home, variables, input, wrapper, terminal);
    }

    /** As if all three streams were a terminal. */
    public Cli atTerminal() {
        return new Cli(home, variables, input, output, true);
    }

    public Outcome run(String... arguments) {
        return ThroughResident.attempt(this, arguments)
                .orElseGet(() -> start(arguments).finish());
    }

    /** With standard error among the output, in the order that a terminal shows. */
    public Outcome runWithOneStream(List<String> arguments) {
        return new Running(this, arguments, true).finish();
    }

    /** Runs a command that must succeed. */
    public Outcome ok(String... arguments) {
        return run(arguments).assertOk();
    }

    /** Runs the command on a thread of its own. */
    public Running start(String... arguments) {
        return new Running(this, List.of(arguments), false);
    }

    /** The real launcher as a process, with this environment. Only an IT may use it, since it needs the packaged jar. */
    public ProcessBuilder process(String... arguments) {
        List<String> command = new ArrayList<>(List.of(launcher().toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("MQSH_"));
        builder.environment()
                .putAll(Map.of("MQSH_RESIDENT", "off", "MQSH_PREPARE", "wait", "XDG_CACHE_HOME", cache().toString()));
        builder.environment().putAll(variables);
        return builder;
    }

    /** Runs a bash command line, in which {@code mqsh} is the real launcher. */
    public Outcome bash(String script) throws IOException, InterruptedException {
        Path out = Files.createTempFile(home, "bash", ".out");
        Path err = Files.createTempFile(home, "bash", ".err");
        ProcessBuilder builder = process()
                .command("bash", "-c", script)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .merge(
                        "PATH",
                        launcher().getParent().toString(),
                        (path, scripts) -> scripts + File.pathSeparator + path);
        Process process = builder.start();
        process.getOutputStream().close();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            throw new AssertionError("Still running: " + script + "\n" + Files.readString(err));
        }
        return new Outcome(process.exitValue(), Files.readAllBytes(out), Files.readString(err));
    }

    /** The tests' own, so that they neither meet nor stop a developer's resident process. */
    static Path cache() {
        return Path.of("target/cache").toAbsolutePath();
    }

    public static Path launcher() {
        return Path.of("../scripts/mqsh").toAbsolutePath().normalize();
    }

    /** A command in progress. Closing it is Ctrl-C. */
    public static final class Running implements AutoCloseable {
        private final ByteArrayOutputStream out = new ByteArrayOutputStream();
        private final ByteArrayOutputStream err = new ByteArrayOutputStream();
        private final Cancellation cancellation = new Cancellation();
        private final CompletableFuture<Integer> status;

        private Running(Cli cli, List<String> arguments, boolean oneStream) {
            Console console = new Console(
                    cli.input.get(),
                    cli.output.apply(out),
                    oneStream ? out : err,
                    cli.terminal,
                    cli.terminal,
                    cli.terminal,
                    true);
            status = CompletableFuture.supplyAsync(
                    () -> Main.run(arguments, console, new Environment(cli.variables, cli.home), cancellation),
                    task -> new Thread(task, "mqsh " + arguments).start());
        }

        public String out() {
            return out.toString(UTF_8);
        }

        public String err() {
            return err.toString(UTF_8);
        }

        public Running awaitOut(String text) {
            return awaitText(this::out, text);
        }

        public Running awaitErr(String text) {
            return awaitText(this::err, text);
        }

        /** Until subscribe, tap or reply is live. */
        public Running awaitListening() {
            return awaitErr("Listening to");
        }

        private Running awaitText(Supplier<String> stream, String text) {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> status.isDone() || stream.get().contains(text));
            assertThat(stream.get()).as("standard error: %s", err()).contains(text);
            return this;
        }

        /** Waits for the command to end by itself. */
        public Outcome finish() {
            try {
                return new Outcome(status.get(PATIENCE.toSeconds(), TimeUnit.SECONDS), out.toByteArray(), err());
            } catch (ExecutionException | InterruptedException | TimeoutException e) {
                cancellation.cancel();
                throw new AssertionError("The command did not end. Standard error: " + err(), e);
            }
        }

        public boolean hasEnded() {
            return status.isDone();
        }

        /** Ctrl-C, without waiting for the end. */
        public void cancel() {
            cancellation.cancel();
        }

        public Outcome interrupt() {
            cancel();
            return finish();
        }

        @Override
        public void close() {
            interrupt();
        }
    }
}
