package mqsh.cli.command.message.body;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.model.Message;

/**
 * Runs a shell command for one message. The message is passed on standard input and in variables, never in the
 * command's text.
 */
public record ShellFilter(String option, String command, Invocation invocation) {
    /** Throws if the command's exit status means failure. */
    public interface Ending {
        void check(int status);
    }

    /** Returns the command's output. Past either limit, the command is ended and a {@link UsageException} is thrown. */
    public byte[] run(Message message, Map<String, String> variables, int maxBytes, Duration time, Ending ending) {
        ProcessBuilder builder = invocation
                .environment()
                .process(List.of("sh", "-c", command))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("MQSH_ROUTING_KEY", message.routingKey().replace('\0', ' '));
        variables.forEach((name, value) -> builder.environment().put(name, value.replace('\0', ' ')));
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UnexpectedException("cannot run " + option + ": " + Causes.reason(e), e);
        }
        try {
            Daemons.start("mqsh-exec", () -> feed(process, message.body()));
            FutureTask<byte[]> reading = new FutureTask<>(() -> outputOf(process, maxBytes));
            Daemons.start("mqsh-exec-output", reading);
            byte[] output = await(reading, time);
            ending.check(process.exitValue());
            return output;
        } finally {
            // The shell is ended first. Otherwise it would print that its children were killed.
            List<ProcessHandle> children =
                    process.isAlive() ? process.descendants().toList() : List.of();
            process.destroy();
            children.forEach(ProcessHandle::destroy);
        }
    }

    private byte[] outputOf(Process process, int maxBytes) throws IOException, InterruptedException {
        byte[] output = process.getInputStream().readNBytes(maxBytes + 1);
        if (output.length > maxBytes) {
            throw new UsageException(
                    "the output of " + option + " is longer than " + (maxBytes >> 20) + " MiB, which is the limit");
        }
        process.waitFor();
        return output;
    }

    private byte[] await(Future<byte[]> reading, Duration time) {
        Deadline deadline = Deadline.after(time);
        while (!deadline.passed()) {
            try {
                byte[] output = reading.get(Cancellation.SLICE.toNanos(), TimeUnit.NANOSECONDS);
                // Ctrl-C also kills the command, so its output may be incomplete.
                invocation.cancellation().throwIfCancelled();
                return output;
            } catch (TimeoutException stillRunning) {
                invocation.cancellation().throwIfCancelled();
            } catch (InterruptedException e) {
                throw new CancelledException();
            } catch (ExecutionException e) {
                throw Session.asFailure(requireNonNull(e.getCause()));
            }
        }
        throw new UsageException("the " + option + " command took more than " + Durations.format(time)
                + " for one message, which is the limit");
    }

    private static void feed(Process process, byte[] body) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(body);
        } catch (IOException ignored) {
            // A command need not read its input.
        }
    }
}
