package mqsh.broker.session;

import java.util.ArrayList;
import java.util.List;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Scheduler;

/**
 * Advances the broker's clock, and stops at each deadline on the way. So a message that expires into a queue with a TTL
 * of its own starts that TTL at the right time. Other work runs in between.
 */
final class ClockJump {
    /**
     * After this much real time the clock jumps to its target, in case the work never ends, as with a timer that keeps
     * rearming itself.
     */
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
