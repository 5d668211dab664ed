package mqsh.cli.command.message.resend;

import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.repair.Transform;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options {@code --transform}, {@code --edit} and {@code --dry-run}. */
public final class RepairOptions {
    @Option(
            names = "--transform",
            paramLabel = "JQ",
            description = "Change each message with jq, such as '.json.total = 0'.")
    private @Nullable String transform;

    @Option(names = "--edit", description = "Change the first message in $EDITOR, and send only that one.")
    private boolean edit;

    @Option(names = "--dry-run", description = "Check and show what would be sent, and change nothing.")
    private boolean dryRun;

    public boolean isDryRun() {
        return dryRun;
    }

    /** How many messages to send, by {@code --count} and {@code --edit}. */
    public long limit(@Nullable Long count) {
        if (edit && count != null && count != 1) {
            throw new UsageException(
                    "--edit is for one message. Choose it with --where, or change many with --transform");
        }
        return edit ? 1 : ReadOptions.count(count, ReadRequest.UNLIMITED);
    }

    /** Compiles the transform. Call this before reading, so that a faulty expression touches no message. */
    public RepairRun begin(Invocation invocation, BodyCodec bodies) {
        if (edit && transform != null) {
            throw new UsageException("--edit and --transform both say what to change. Give one of them");
        }
        return new RepairRun(
                transform == null ? null : new Transform(transform, bodies),
                edit ? new MessageEditor(invocation, bodies) : null,
                bodies);
    }
}
