package mqsh.cli.command.message.deadletter;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import mqsh.cli.framework.FailedMessage;
import mqsh.cli.framework.FailedMessages;
import mqsh.cli.framework.KnownQueues;
import mqsh.cli.output.Notices;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that choose a dead-letter queue and the messages in it. */
final class DeadLetterOptions {
    private static final int MOST_NAMED = 20;

    @Parameters(paramLabel = "QUEUE", description = "The dead-letter queue, or a framework's error queue.")
    Destination queue;

    @Option(
            names = "--reason",
            paramLabel = "REASON",
            description =
                    "Only messages that failed for this reason: rejected, expired, maxlen, delivery_limit, or an exception's type.")
    private @Nullable String reason;

    @Option(
            names = "--cause",
            paramLabel = "TEXT",
            description = "Only messages whose exception contains this text; * is a wildcard.")
    private @Nullable String cause;

    @Option(names = "--origin", paramLabel = "QUEUE", description = "Only messages that failed in this queue.")
    private @Nullable String origin;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many messages.")
    @Nullable
    Long count;

    @Mixin
    private ReadOptions readOptions = new ReadOptions();

    ReadOptions readOptions() {
        return readOptions;
    }

    /** Whether any option narrows the choice of messages. */
    boolean selects() {
        return reason != null || cause != null || origin != null || readOptions.isFiltered();
    }

    ReadRequest request(Invocation invocation, ReadRequest.Mode mode, long limit) {
        return readOptions.request(invocation, queue, mode, ReadRequest.Span.BACKLOG, limit);
    }

    Scan scan(Invocation invocation) {
        if (cause != null && cause.isBlank()) {
            throw new UsageException(
                    "--cause is empty, so it would choose every message. Give it a text, or leave it out");
        }
        return new Scan(readOptions.filter(invocation), invocation.broker());
    }

    /** A pump's filter, which passes the dead letters that the options select. */
    final class Scan implements Predicate<Delivery> {
        final KnownQueues queues;
        final FailedMessages letters;
        private final @Nullable Predicate<Delivery> where;
        private final Set<String> reasonsSeen = new TreeSet<>();
        private final Set<String> originsSeen = new TreeSet<>();
        private boolean reasonMatched;
        private boolean causeMatched;
        private @Nullable FailedMessage letter;

        private Scan(@Nullable Predicate<Delivery> where, Broker broker) {
            this.where = where;
            this.queues = new KnownQueues(broker);
            this.letters = new FailedMessages(broker, queues);
        }

        @Override
        public boolean test(Delivery delivery) {
            letter = letters.read(delivery);
            reasonsSeen.add(letter.cause().reason());
            Optional.ofNullable(letter.origin().queue()).ifPresent(originsSeen::add);
            boolean forReason = reason == null || letter.cause().isCalled(reason);
            boolean forCause = cause == null || letter.cause().says(cause);
            reasonMatched |= forReason;
            causeMatched |= forCause;
            return forReason
                    && forCause
                    && (origin == null || origin.equals(letter.origin().queue()))
                    && (where == null || where.test(failed(delivery)));
        }

        /** The dead letter that was tested last. */
        FailedMessage letter() {
            return requireNonNull(letter);
        }

        /** The last tested delivery as jq expressions see it, without a framework's wrapping. */
        Delivery failed(Delivery delivery) {
            return delivery.with(letter().message());
        }

        /** Warns of an option that matched nothing, since a typing error would otherwise look like an empty queue. */
        void warnOfUnseen(Notices notices) {
            if (letter == null) {
                return;
            }
            if (!reasonMatched) {
                notices.warn("no message has the reason '" + reason + "'. They have: " + some(reasonsSeen));
            }
            if (!causeMatched) {
                notices.warn("no message has a cause that contains '" + cause + "'");
            }
        }

        /** An origin without dead letters is usual after a retry. One that is no queue either is a typing error. */
        void checkOrigin(Notices notices) {
            if (origin == null || originsSeen.contains(origin)) {
                return;
            }
            String unseen = "no message has the origin '" + origin + "'";
            String others = originsSeen.isEmpty() ? "" : ". They have: " + some(originsSeen);
            if (queues.isMissing(origin)) {
                throw new NotFoundException(unseen + ", and no queue has that name" + others);
            }
            if (letter != null) {
                notices.warn(unseen + others);
            }
        }
    }

    private static String some(Set<String> names) {
        return names.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMED ? " and more" : "");
    }
}
