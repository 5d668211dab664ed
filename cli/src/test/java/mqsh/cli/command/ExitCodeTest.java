package mqsh.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.CheckFailedException;
import mqsh.cli.error.ConnectionLostException;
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
import org.junit.jupiter.api.Test;

class ExitCodeTest {
    @Test
    void eachKindOfFailureHasItsOwnExitCode() {
        List<Failure> kinds = List.of(
                new CheckFailedException("x"),
                new UsageException("x"),
                new TimedOutException("x"),
                new NotFoundException("x"),
                new UnreachableException("x"),
                new RefusedException("x"),
                new UnsupportedException("x"),
                new InDoubtException("x"),
                new UnexpectedException("x"),
                new CancelledException(),
                new OutputClosedException(),
                new SilentExit(42));

        assertThat(kinds.stream().map(ExitCode::statusOf)).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 70, 130, 141, 42);
        assertThat(kinds).hasSameSizeAs(Failure.class.getPermittedSubclasses());
    }

    @Test
    void addingToTheMessageKeepsTheTypeAndTheCause() {
        IOException cause = new IOException("reset");
        Failure lost = new ConnectionLostException("amqp://mq1", cause);

        Failure told = lost.and("Sent 3 messages").at("job.mqsh:7");

        assertThat(told)
                .isInstanceOf(ConnectionLostException.class)
                .hasCause(cause)
                .hasMessage("job.mqsh:7: lost the connection to amqp://mq1: reset. Sent 3 messages");
        assertThat(ExitCode.statusOf(told)).isEqualTo(5);
        assertThat(lost).hasMessage("lost the connection to amqp://mq1: reset");
    }
}
