package mqsh.broker.session;

import java.util.ArrayList;
import java.util.List;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Scheduler;

/**
 * Moves the clock on, stopping at each deadline on the way: a message that expires into a queue with a time to live of
 * its own starts that time when it would have. It takes turns with other work.
 */
final class ClockJump {
    /** Work that never ends, such as a timer that keeps rearming itself, holds the clock up for no longer. */
    private static final long MAX_JUMP_NANOS = 10_000_000_000L;

    private final Deadlines timers;
    private final Scheduler scheduler;
    private final List<Runnable> onArrival = new ArrayList<>();
    private long targetAheadMillis;
    private long giveUpAtNanos;
    private boolean underWay;

    ClockJump(Deadlines timers, Scheduler scheduler) {
        this.timers = timers;
        this.scheduler = scheduler;
    }

    long targetAheadMillis() {
        return Math.max(targetAheadMillis, timers.aheadMillis());
    }

    void begin(long aheadMillis) {
        targetAheadMillis = aheadMillis;
        giveUpAtNanos = System.nanoTime() + MAX_JUMP_NANOS;
        if (!underWay) {
            underWay = true;
            scheduler.beginTurn();
            proceed();
        }
    }

    void whenArrived(Runnable action) {
        if (underWay) {
            onArrival.add(action);
        } else {
            action.run();
        }
    }

    private void proceed() {
        while (System.nanoTime() - giveUpAtNanos < 0) {
            scheduler.runTimers();
            long leftMillis = targetAheadMillis - timers.aheadMillis();
            if (scheduler.isBehind() || (leftMillis > 0 && scheduler.turnIsOver())) {
                scheduler.awaitTurn(this::proceed);
                return;
            }
            if (leftMillis == 0) {
                break;
            }
            timers.advance(Math.max(0, Math.min(timers.nextDeadlineMillis() - timers.nowMillis(), leftMillis)));
        }
        arrive();
    }

    void arrive() {
        timers.advance(targetAheadMillis() - timers.aheadMillis());
        underWay = false;
        List<Runnable> due = List.copyOf(onArrival);
        onArrival.clear();
        due.forEach(Runnable::run);
    }
}
