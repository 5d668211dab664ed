package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Source;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Durations;
import org.jspecify.annotations.Nullable;

/** Ends a queue when the broker says that no message waits in it. */
final class QueueScan extends ScanToEnd {
    private static final Duration BETWEEN_QUESTIONS = Duration.ofMillis(100);
    private static final Duration BETWEEN_QUESTIONS_WHILE_FLOWING = Duration.ofMillis(500);

    /** If the broker cannot count messages, this much silence is taken for the end. */
    private static final Duration SILENCE_WITHOUT_COUNT = Duration.ofSeconds(2);

    private final Destination from;

    /** Null unless the source is a backlog. */
    private final @Nullable Consumer<String> backlogNotices;

    private long lastQuestionNanos = System.nanoTime();
    private boolean wasEmpty;

    QueueScan(
            Source source,
            Destination from,
            Supplier<@Nullable Duration> time,
            @Nullable Consumer<String> backlogNotices) {
        super(source, time);
        this.from = from;
        this.backlogNotices = backlogNotices;
    }

    @Override
    boolean isBacklog() {
        return backlogNotices != null;
    }

    /** Once the queue has been empty, all that was waiting is on its way to mqsh, however busy the queue stays. */
    @Override
    void onLateMessage(Duration overtime) {
        if (askedWithin(BETWEEN_QUESTIONS_WHILE_FLOWING)) {
            return;
        }
        if (!wasEmpty) {
            ask();
        } else if (!stop()) {
            markUnproven();
        }
    }

    @Override
    void onLateSilence(Duration silence) {
        if (wasEmpty) {
            stop();
            return;
        }
        if (askedWithin(BETWEEN_QUESTIONS)) {
            return;
        }
        if (ask().isEmpty() && silence.compareTo(SILENCE_WITHOUT_COUNT) >= 0) {
            markUnproven();
            stop();
            if (backlogNotices != null) {
                backlogNotices.accept(from + " sent nothing for " + Durations.format(SILENCE_WITHOUT_COUNT)
                        + ", which was taken for its end. The broker does not say whether more messages wait");
            }
        } else if (!wasEmpty && silence.compareTo(STALL) >= 0) {
            throw new RefusedException(
                    "the result is partial: messages still wait in " + from + ", but the broker has sent none for "
                            + Durations.format(STALL) + ". The queue may be paused, or keep them for another consumer");
        }
    }

    private boolean askedWithin(Duration time) {
        return System.nanoTime() - lastQuestionNanos < time.toNanos();
    }

    private OptionalLong ask() {
        OptionalLong waiting = source.waiting();
        lastQuestionNanos = System.nanoTime();
        wasEmpty = waiting.orElse(1) == 0;
        return waiting;
    }
}
