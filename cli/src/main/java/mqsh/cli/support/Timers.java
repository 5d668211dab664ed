package mqsh.cli.support;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs short tasks later, on one daemon thread that starts with the first. */
public final class Timers {
    private static final ScheduledThreadPoolExecutor TIMER =
            new ScheduledThreadPoolExecutor(1, task -> Daemons.unstarted("mqsh-timer", task));

    static {
        TIMER.setRemoveOnCancelPolicy(true);
    }

    private Timers() {}

    public static Future<?> after(Duration time, Runnable task) {
        return TIMER.schedule(task, time.toNanos(), TimeUnit.NANOSECONDS);
    }
}
