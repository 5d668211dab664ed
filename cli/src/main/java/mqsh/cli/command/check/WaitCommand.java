package mqsh.cli.command.check;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.TimedOutException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "wait",
        description = "Wait until the broker is up, or a queue exists or reaches a state. It takes no messages.",
        footer = {"mqsh wait --timeout 2m", "mqsh wait --queue orders --consumers 1", "mqsh wait --queue orders --empty"
        })
public final class WaitCommand implements Action.Reads {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(200);

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Wait until this queue exists.")
    private @Nullable String queue;

    @Option(names = "--empty", description = "Wait until the queue has no messages, ready or unacknowledged.")
    private boolean empty;

    @Option(
            names = "--messages",
            paramLabel = "N",
            description = "Wait until it holds at least N messages, ready or unacknowledged. 0 means empty.")
    private @Nullable Long messages;

    @Option(
            names = "--consumers",
            paramLabel = "N",
            description = "Wait until it has at least N consumers. 0 means none.")
    private @Nullable Long consumers;

    @Option(names = "--exactly", description = "The count must be exactly N.")
    private boolean exactly;

    @Option(
            names = {"-t", "--timeout"},
            paramLabel = "TIME",
            description = "Give up after this long (default: 30s).")
    private Duration timeout = Duration.ofSeconds(30);

    /** The time at which a queue that keeps looking empty is known to be empty, given how late its counts can be. */
    private @Nullable Deadline settled;

    private boolean awaitingReport;

    @Override
    public void run(Invocation invocation) {
        checkOptions();
        Broker broker = invocation.broker(connectingInTime(invocation.target()), false, invocation.driverOptions());
        Deadline deadline = Deadline.after(timeout);
        // A queue that looks empty at the deadline gets extra time for the broker to confirm it.
        Deadline overtime = Deadline.after(timeout.plus(QueueAdmin.Certainty.LAG));
        settled = null;
        while (true) {
            String obstacle;
            Duration pause = POLL_INTERVAL;
            awaitingReport = false;
            try {
                obstacle = check(broker, invocation);
            } catch (UnreachableException | NotFoundException failure) {
                obstacle = failure.getMessage();
                settled = null;
                pause = RETRY_INTERVAL;
            }
            if (obstacle == null) {
                return;
            }
            if (deadline.passed() && (!awaitingReport || overtime.passed())) {
                throw new TimedOutException("gave up after " + Durations.format(timeout) + ": " + obstacle);
            }
            invocation.cancellation().sleepOrThrow(awaitingReport ? pause : deadline.remaining(pause));
        }
    }

    private void checkOptions() {
        if (queue == null && (empty || messages != null || consumers != null)) {
            throw new UsageException("--empty, --messages and --consumers need --queue NAME");
        }
        if (empty && messages != null) {
            throw new UsageException("--empty and --messages both say how many. Give one of them");
        }
        if (requireNonNullElse(messages, 0L) < 0 || requireNonNullElse(consumers, 0L) < 0) {
            throw new UsageException("a count cannot be negative");
        }
        messages = empty ? Long.valueOf(0) : messages;
    }

    /**
     * Shortens the connect time-out, so that a host that does not answer cannot delay the command far beyond {@code
     * --timeout}.
     */
    private Target connectingInTime(Target target) {
        Duration most = Duration.ofMillis(Math.max(timeout.toMillis(), 2_000));
        return queue != null || target.connectTimeout().compareTo(most) <= 0 ? target : target.withConnectTimeout(most);
    }

    /** Prints the result and returns null if the wait is over. Otherwise returns the reason why it is not. */
    private @Nullable String check(Broker broker, Invocation invocation) {
        if (queue == null) {
            broker.identify();
            invocation.out().result(Result.of(broker.name() + " is up.").with("up", true));
            return null;
        }
        String name = Destination.parse(queue).name();
        QueueAdmin queues =
                broker.require(QueueAdmin.class, "count a queue's messages. Use expect, or wait without --queue");
        QueueAdmin.Depth depth = queues.depth(name);
        if (depth.certainty() == QueueAdmin.Certainty.UNANSWERED && (messages != null || consumers != null)) {
            settled = null;
            return "queue '" + name + "' does not answer";
        }
        boolean emptied = reached(depth) && messages != null && messages == 0;
        if (emptied && depth.unacknowledged().isEmpty()) {
            throw new UnsupportedException(
                    "no message is ready in queue '" + name + "', but " + broker.name()
                            + " does not tell whether any is unacknowledged. That takes its management API: check --api with mqsh doctor");
        }
        if (!emptied) {
            settled = null;
            awaitingReport = depth.isDoubtful() && messages != null && messages == 0;
        } else if (depth.certainty() != QueueAdmin.Certainty.EXACT) {
            settled = settled == null ? Deadline.after(QueueAdmin.Certainty.LAG) : settled;
            if (!settled.passed()) {
                awaitingReport = true;
                return "queue '" + name + "' looks empty, but RabbitMQ takes 5s to report all that it holds";
            }
        } else {
            // Count again: ready and unacknowledged are read separately, so a message being requeued could be in
            // neither.
            depth = queues.depth(name);
        }
        long unacknowledged = depth.unacknowledged().orElse(0);
        String state = "queue '" + name + "' has " + Words.messages(depth.messages())
                + (unacknowledged > 0 ? " (" + unacknowledged + " unacknowledged)" : "") + " and "
                + Words.count(depth.consumers(), "consumer");
        if (!reached(depth)
                || (depth.certainty() == QueueAdmin.Certainty.UNSETTLED && messages != null && depth.ready() > 0)) {
            return state;
        }
        invocation
                .out()
                .result(Result.of("Now " + state + ".")
                        .with("name", name)
                        .with("messages", depth.messages())
                        .with("consumers", depth.consumers()));
        return null;
    }

    private boolean reached(QueueAdmin.Depth depth) {
        return reached(messages, depth.messages()) && reached(consumers, depth.consumers());
    }

    private boolean reached(@Nullable Long wanted, long actual) {
        return wanted == null || actual == wanted || (actual > wanted && wanted > 0 && !exactly);
    }
}
