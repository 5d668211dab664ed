package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/**
 * Ends a source once its time is up and all that was waiting has been read. Silence is never the end by itself: the
 * broker is asked what still waits, and may answer that it does not know.
 */
public final class ScanToEnd extends ForwardingSource {
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(100);
    private static final Duration BETWEEN_QUESTIONS_WHILE_FLOWING = Duration.ofMillis(500);
    private static final Duration STALL = Duration.ofSeconds(10);

    /** Where the broker cannot count, this much silence ends a queue, and this much overtime a busy topic. */
    private static final Duration UNPROVEN = Duration.ofSeconds(2);

    private final Destination from;
    private final boolean holdsMessages;
    private final Supplier<@Nullable Duration> time;
    private final @Nullable Consumer<String> backlogNotices;
    private @Nullable Deadline deadline;
    private long lastDeliveryNanos = System.nanoTime();
    private long lastQuestionNanos = lastDeliveryNanos;
    private boolean noneWaited;

    /** Whether the source has had nothing ready at some moment since the time was up. */
    private boolean caughtUp;

    private boolean unproven;
    private boolean closing;
    private boolean draining;

    private ScanToEnd(
            Source source,
            Destination from,
            boolean holdsMessages,
            Supplier<@Nullable Duration> time,
            @Nullable Consumer<String> backlogNotices) {
        super(source);
        this.from = from;
        this.holdsMessages = holdsMessages;
        this.time = time;
        this.backlogNotices = backlogNotices;
    }

    /** For a source that is bounded by what was waiting when it began, of which others may take a share. */
    public static ScanToEnd ofBacklog(Source source, ReadRequest request) {
        return new ScanToEnd(source, request.from(), true, () -> Duration.ZERO, request.notices());
    }

    /** For a source that waits for messages; {@code time} gives null for as long as the time has not begun. */
    public static ScanToEnd after(Supplier<@Nullable Duration> time, Source source, Destination from, Broker broker) {
        return new ScanToEnd(source, from, broker.holdsMessages(from), time, null);
    }

    /** Whether it ended on silence alone, so that messages may still wait. */
    public boolean isUnproven() {
        return unproven;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        if (closing && !draining) {
            return null;
        }
        Delivery delivery = source.next(wait);
        long now = System.nanoTime();
        caughtUp |= delivery == null && deadline != null && deadline.passed();
        if (delivery != null) {
            lastDeliveryNanos = now;
            if (!closing && backlogNotices == null && isOverdue()) {
                whileFlowing(now);
            }
        } else if (wait.compareTo(Cancellation.SLICE) < 0) {
            // The pump is about to flush its sink, and the time that takes is no silence of the broker's.
            lastDeliveryNanos = Long.MIN_VALUE;
        } else if (!closing && !source.exhausted()) {
            lastDeliveryNanos = lastDeliveryNanos == Long.MIN_VALUE ? now - wait.toNanos() : lastDeliveryNanos;
            if (isOverdue()) {
                onSilence(now, Duration.ofNanos(now - lastDeliveryNanos));
            }
        }
        return delivery;
    }

    private boolean isOverdue() {
        if (deadline == null) {
            Duration known = time.get();
            deadline = known == null ? null : Deadline.after(known);
            // What the time waited for may only just have sent a message.
            return false;
        }
        return deadline.passed();
    }

    /** Once nothing waits, all that had been waiting is on its way, however busy the destination stays. */
    private void whileFlowing(long now) {
        if (!holdsMessages) {
            if (now - requireNonNull(deadline).atNanos() >= (caughtUp ? UNPROVEN : STALL).toNanos()) {
                unproven = !stop() && !caughtUp;
            }
        } else if (now - lastQuestionNanos >= BETWEEN_QUESTIONS_WHILE_FLOWING.toNanos()) {
            if (noneWaited) {
                unproven = !stop();
            } else {
                noneWaited = ask().orElse(1) == 0;
            }
        }
    }

    private void onSilence(long now, Duration silence) {
        if (noneWaited) {
            stop();
            return;
        }
        if (!holdsMessages) {
            // What a stalled network or broker has kept back arrives before the answer.
            noneWaited = ask().orElse(0) == 0;
            caughtUp = noneWaited;
            return;
        }
        if (now - lastQuestionNanos < BETWEEN_QUESTIONS.toNanos()) {
            return;
        }
        OptionalLong waiting = ask();
        noneWaited = waiting.orElse(1) == 0;
        if (waiting.isEmpty() && silence.compareTo(UNPROVEN) >= 0) {
            unproven = true;
            stop();
            if (backlogNotices != null) {
                backlogNotices.accept(from + " sent nothing for " + Durations.format(UNPROVEN)
                        + ", which was taken for its end. The broker does not say whether more messages wait");
            }
        } else if (!noneWaited && silence.compareTo(STALL) >= 0) {
            throw new RefusedException(
                    "the result is partial: messages still wait in " + from + ", but the broker has sent none for "
                            + Durations.format(STALL) + ". The queue may be paused, or keep them for another consumer");
        }
    }

    private OptionalLong ask() {
        OptionalLong waiting = source.waiting();
        lastQuestionNanos = System.nanoTime();
        return waiting;
    }

    @Override
    public boolean stop() {
        if (!closing) {
            closing = true;
            draining = source.stop();
        }
        return draining;
    }

    @Override
    public boolean exhausted() {
        return (closing && !draining) || source.exhausted();
    }
}
