package mqsh.differential;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mqsh.differential.Player.Step;

/** Finds where a sequence of steps makes the brokers differ, and the fewest of its steps that still do. */
final class Shrinker {
    private static final int PLAYS = 4;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration PATIENCE_WHILE_SHRINKING = Duration.ofSeconds(1);

    record Difference(List<Step> steps, String story) {}

    interface Trial {
        Difference play(List<Step> steps, Duration patience) throws Exception;
    }

    private Shrinker() {}

    /**
     * Null if the brokers agree. RabbitMQ settles and dead-letters in the background, which on a busy machine the next
     * step can overtake, so a difference counts only if it shows in every play.
     */
    static Difference find(List<Step> steps, Trial trial, Duration timeToShrink) throws Exception {
        Difference smallest = trial.play(steps, PATIENCE);
        for (int played = 1; played < PLAYS && smallest != null; played++) {
            smallest = trial.play(steps, PATIENCE);
        }
        long giveUpAt = System.nanoTime() + timeToShrink.toNanos();
        for (int cut = smallest == null ? 0 : smallest.steps().size() / 2; cut > 0; cut /= 2) {
            for (int end = smallest.steps().size() - 1; end > 0 && System.nanoTime() - giveUpAt < 0; end -= cut) {
                List<Step> fewer = new ArrayList<>(smallest.steps());
                fewer.subList(Math.min(Math.max(0, end - cut), fewer.size()), Math.min(end, fewer.size()))
                        .clear();
                Difference still = trial.play(fewer, PATIENCE_WHILE_SHRINKING);
                smallest = still == null ? smallest : still;
            }
        }
        return smallest;
    }
}
