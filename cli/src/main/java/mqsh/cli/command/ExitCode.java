package mqsh.cli.command;

import mqsh.cli.error.CancelledException;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.OutputClosedException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.SilentExit;
import mqsh.cli.error.TimedOutException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** The exit statuses that scripts depend on, and the only place that maps a kind of failure to one. */
public enum ExitCode {
    DONE(0, null, "Done"),
    CHECK_FAILED(1, CheckFailedException.class, "A check failed"),
    USAGE(2, UsageException.class, "Wrong usage or unreadable input"),
    TIMED_OUT(3, TimedOutException.class, "Nothing, or fewer than --count, arrived in time"),
    NOT_FOUND(4, NotFoundException.class, "No such queue or exchange, or the message was unroutable"),
    UNREACHABLE(5, UnreachableException.class, "Broker unreachable, or connection lost with nothing in doubt"),
    REFUSED(6, RefusedException.class, "Refused by the broker or by a safety rule"),
    UNSUPPORTED(7, UnsupportedException.class, "This kind of broker cannot do that"),
    IN_DOUBT(8, InDoubtException.class, "Sent but not confirmed, so a retry may duplicate"),
    OTHER(70, UnexpectedException.class, "Any other failure"),
    INTERRUPTED(130, CancelledException.class, "Stopped by Ctrl-C before the work was done"),
    OUTPUT_CLOSED(141, OutputClosedException.class, "The reader of the output left before the work was done");

    private final int status;
    private final @Nullable Class<? extends Failure> kind;
    private final String meaning;

    ExitCode(int status, @Nullable Class<? extends Failure> kind, String meaning) {
        this.kind = kind;
        this.status = status;
        this.meaning = meaning;
    }

    public static int statusOf(Failure failure) {
        if (failure instanceof SilentExit exit) {
            return exit.status();
        }
        for (ExitCode code : values()) {
            if (code.kind != null && code.kind.isInstance(failure)) {
                return code.status;
            }
        }
        throw new AssertionError("no exit code for " + failure.getClass());
    }

    public int status() {
        return status;
    }

    public String meaning() {
        return meaning;
    }
}
