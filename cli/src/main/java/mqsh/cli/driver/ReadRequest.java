package mqsh.cli.driver;

import java.util.OptionalLong;
import java.util.function.Consumer;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;

/**
 * What a command wants to read.
 *
 * @param limit how many messages are wanted; without a filter, no others may be touched
 * @param force the user overrides the safety rules
 * @param notices takes what the user should know, for standard error
 * @param keeping whether the messages will be stored or sent again, as in a dump or a move, so that every header matters
 */
public record ReadRequest(
        Destination from,
        Mode mode,
        Span span,
        long limit,
        boolean force,
        DriverOptions options,
        Consumer<String> notices,
        Keeping keeping) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    /** Up to this many messages are taken one at a time, which is quicker than asking the broker about the queue. */
    public static final int FEW = 10;

    /** The most messages that a source holds unacknowledged in order to look past them. */
    public static final int MAX_HELD = 50_000;

    public enum Mode {
        /** Every message that is read will be acknowledged. */
        TAKE,
        /** As {@link #TAKE_MATCHING}, but a skip is the exception, as for a dead letter without an origin. */
        TAKE_MOST,
        /** Some will be acknowledged, and the rest skipped. */
        TAKE_MATCHING,
        /** None will be acknowledged. */
        BROWSE,
        /** None will be acknowledged, and a filter may skip any number of them before the limit is reached. */
        BROWSE_MATCHING;

        public static Mode of(boolean takes, boolean filtered) {
            if (takes) {
                return filtered ? TAKE_MATCHING : TAKE;
            }
            return filtered ? BROWSE_MATCHING : BROWSE;
        }

        public boolean takes() {
            return this != BROWSE && this != BROWSE_MATCHING;
        }

        /** Whether a successful run requeues messages, as peeking and filtering do. */
        public boolean requeues() {
            return this != TAKE && this != TAKE_MOST;
        }

        public boolean filtered() {
            return this != TAKE && this != BROWSE;
        }
    }

    public enum Keeping {
        NOTHING,
        /** The originals stay. */
        COPIES,
        /** The originals are removed, or would be if this were no dry run. */
        ORIGINALS
    }

    public enum Span {
        /** What is waiting at the start, and no more: then the source is exhausted. */
        BACKLOG,
        /** What is waiting and what arrives: a pull, as by {@code receive}. */
        PULL,
        /** The same for a long time: a listener, as by {@code subscribe}. */
        LISTEN,
        /**
         * The same for an assertion that nothing else arrives. The source is a standing consumer, and where the broker
         * allows it, the first in line.
         */
        WATCH
    }

    public ReadRequest(
            Destination from,
            Mode mode,
            Span span,
            long limit,
            boolean force,
            DriverOptions options,
            Consumer<String> notices) {
        this(from, mode, span, limit, force, options, notices, Keeping.NOTHING);
    }

    public ReadRequest preserving() {
        return preserving(mode.takes());
    }

    /** As {@link #preserving()}. {@code removes} is true for a dry run of a move too, though that only browses. */
    public ReadRequest preserving(boolean removes) {
        return new ReadRequest(
                from, mode, span, limit, force, options, notices, removes ? Keeping.ORIGINALS : Keeping.COPIES);
    }

    public boolean preserves() {
        return keeping != Keeping.NOTHING;
    }

    /** Whether the driver must refuse to take a message that it cannot read with all of its headers and properties. */
    public boolean needsWholeMessages() {
        return keeping == Keeping.ORIGINALS && !force && !options.has(DriverOption.LOSSY);
    }

    public ReadRequest withFrom(Destination other) {
        return new ReadRequest(other, mode, span, limit, force, options, notices, keeping);
    }

    public ReadRequest withMode(Mode other) {
        return new ReadRequest(from, other, span, limit, force, options, notices, keeping);
    }

    /** How many messages will be read of a backlog of this size. Empty with a filter, or if neither has an end. */
    public OptionalLong expected(long backlog) {
        long most = Math.min(backlog, limit);
        return most == UNLIMITED || mode.filtered() ? OptionalLong.empty() : OptionalLong.of(most);
    }

    /** The failure of a source that holds {@link #MAX_HELD} messages and has more to read. */
    public Failure heldTooMany() {
        return new RefusedException(
                "the result is partial: mqsh looks past at most " + MAX_HELD + " messages of " + from
                        + ", because the broker keeps them from other consumers meanwhile. To get at all of them use dump --take, or move them to another queue");
    }
}
