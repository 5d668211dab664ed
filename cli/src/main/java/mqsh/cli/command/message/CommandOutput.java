package mqsh.cli.command.message;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.pipeline.Input;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** An answer made by a shell command. The request reaches it through standard input and variables, never in its text. */
record CommandOutput(String command, Invocation invocation) implements Content.Body {
    @Override
    public byte[] render(long sequence, @Nullable Delivery request) {
        Message message = requireNonNull(request).message();
        ProcessBuilder builder = invocation
                .environment()
                .process(List.of("sh", "-c", command))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("MQSH_SEQ", Long.toString(sequence));
        builder.environment().put("MQSH_ROUTING_KEY", message.routingKey().replace('\0', ' '));
        try {
            Process process = builder.start();
            Daemons.start("mqsh-exec", () -> feed(process, message.body()));
            return outputOf(process);
        } catch (IOException e) {
            throw new Failure(ExitCode.OTHER, "cannot run --exec: " + Failure.reason(e), e);
        }
    }

    private byte[] outputOf(Process process) {
        try (Input output = Input.of("the output of --exec", process.getInputStream())) {
            byte[] answer = output.readAll(invocation.cancellation());
            int status = process.onExit().join().exitValue();
            if (status != 0) {
                throw new Failure(
                        ExitCode.OTHER,
                        "the --exec command ended with status " + status
                                + ". The request was not answered, and is back in its queue");
            }
            return answer;
        } finally {
            process.descendants().forEach(ProcessHandle::destroy);
            process.destroy();
        }
    }

    private static void feed(Process process, byte[] body) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(body);
        } catch (IOException ignored) {
            // A command need not read its input.
        }
    }
}
