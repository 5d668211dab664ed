package mqsh.schedule;

import java.time.InstantSource;
import java.util.TreeSet;
import mqsh.store.Entry;

/** Deadlines on the broker's clock. Nothing fires by itself: the broker's thread calls {@link #runNextDue}. */
public final class Deadlines {
    private final InstantSource clock;
    private final TreeSet<Timer> armed = new TreeSet<>();
    private long created;
    private long aheadMillis;

    public Deadlines(InstantSource clock) {
        this.clock = clock;
    }

    public long nowMillis() {
        return clock.millis() + aheadMillis;
    }

    /** The time {@code millis} from now, or {@link Entry#NEVER} if the sum could overflow. */
    public long after(long millis) {
        return millis > Entry.NEVER / 2 ? Entry.NEVER : nowMillis() + millis;
    }

    /** The real time, without the jumps of {@link #advance}. It is for timestamps that clients see. */
    public long wallMillis() {
        return clock.millis();
    }

    public long aheadMillis() {
        return aheadMillis;
    }

    public void advance(long millis) {
        aheadMillis += millis;
    }

    public Timer create(Runnable action) {
        return new Timer(action, created++);
    }

    /** {@link Entry#NEVER} if nothing is armed. */
    public long nextDeadlineMillis() {
        return armed.isEmpty() ? Entry.NEVER : armed.first().deadlineMillis;
    }

    boolean runNextDue() {
        if (armed.isEmpty() || nextDeadlineMillis() > nowMillis()) {
            return false;
        }
        Timer due = armed.first();
        due.cancel();
        due.action.run();
        return true;
    }

    public final class Timer implements Comparable<Timer> {
        private final Runnable action;
        private final long serial;
        private long deadlineMillis = Entry.NEVER;

        private Timer(Runnable action, long serial) {
            this.action = action;
            this.serial = serial;
        }

        public void armAt(long millis) {
            if (millis != deadlineMillis) {
                armed.remove(this);
                deadlineMillis = millis;
                if (millis != Entry.NEVER) {
                    armed.add(this);
                }
            }
        }

        /** As {@link #armAt}, unless the timer is armed for an earlier time. */
        public void armBy(long millis) {
            armAt(Math.min(millis, deadlineMillis));
        }

        public void cancel() {
            armAt(Entry.NEVER);
        }

        @Override
        public int compareTo(Timer other) {
            int byDeadline = Long.compare(deadlineMillis, other.deadlineMillis);
            return byDeadline != 0 ? byDeadline : Long.compare(serial, other.serial);
        }
    }
}
