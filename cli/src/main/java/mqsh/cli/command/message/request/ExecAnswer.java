package mqsh.cli.command.message.request;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.body.ShellFilter;
import mqsh.cli.command.message.send.ContentOptions;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/** An answer made by a shell command. */
record ExecAnswer(String command, Invocation invocation) implements ContentOptions.Body {
    @Override
    public byte[] render(long sequence, @Nullable Delivery request) {
        return new ShellFilter("--exec", command, invocation)
                .run(
                        requireNonNull(request).message(),
                        Map.of("MQSH_SEQ", Long.toString(sequence)),
                        Input.MAX_BYTES,
                        Durations.FOREVER,
                        ExecAnswer::requireSuccess);
    }

    private static void requireSuccess(int status) {
        if (status != 0) {
            throw new UnexpectedException("the --exec command ended with status " + status
                    + ". The request was not answered, and is back in its queue");
        }
    }
}
