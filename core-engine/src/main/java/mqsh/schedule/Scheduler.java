package mqsh.schedule;

import java.util.ArrayDeque;

/**
 * Shares the broker's thread among clients and the broker's own work. Each gets a time slice, called a turn, and what
 * does not finish in it waits in one queue for another. Work is counted in units of about a microsecond, so that the
 * clock need seldom be read.
 */
public final class Scheduler {
    private static final long ROUND_NANOS = 10_000_000;
    private static final int UNITS_PER_CLOCK_READING = 64;

    /**
     * This much of a request's follow-up work runs before the next request, however slow the machine, so that users'
     * tests are deterministic.
     */
    private static final int GUARANTEED_UNITS = 8192;

    private static final int CROWD = 8;

    private record Turn(Runnable work, boolean own) {}

    private final Deadlines timers;
    private final LongWork longWork = new LongWork(this);
    private final ArrayDeque<Runnable> followUps = new ArrayDeque<>();
    private final ArrayDeque<Turn> line = new ArrayDeque<>();
    private int ownInLine;
    private int turnsThisRound;
    private long spent;
    private long guaranteedUntil;
    private long nextReadingAt;
    private long turnEndsAtNanos;

    public Scheduler(Deadlines timers) {
        this.timers = timers;
    }

    public LongWork longWork() {
        return longWork;
    }

    /** Runs the work after the present request, before the next one if there is time. */
    public void soon(Runnable work) {
        followUps.add(work);
    }

    /** Runs the work after all work that is waiting, and after the sockets have been read. */
    public void awaitTurn(Runnable work) {
        line.add(new Turn(work, false));
    }

    public void spend(long units) {
        spent += units;
    }

    public long spent() {
        return spent;
    }

    /** Starts a turn. Turns get shorter as more clients wait, so that the length of a round stays nearly constant. */
    public void beginTurn() {
        turnEndsAtNanos = System.nanoTime() + ROUND_NANOS / (++turnsThisRound + line.size());
        nextReadingAt = spent + UNITS_PER_CLOCK_READING;
        guaranteedUntil = spent;
    }

    public boolean isCrowded() {
        return turnsThisRound >= CROWD;
    }

    public boolean turnIsOver() {
        if (spent < nextReadingAt) {
            return false;
        }
        boolean over = System.nanoTime() - turnEndsAtNanos >= 0;
        nextReadingAt = over ? spent : spent + UNITS_PER_CLOCK_READING;
        return over;
    }

    /** Long work asks this between its steps, and then continues through {@link #soon}. */
    public boolean mustYield() {
        return spent >= guaranteedUntil && turnIsOver();
    }

    public void runFollowUps() {
        longWork.renewAllowance();
        if (!followUps.isEmpty()) {
            guaranteedUntil = spent + GUARANTEED_UNITS;
            followUp();
        }
    }

    /** Runs what is due on the broker's clock. */
    public void runTimers() {
        guaranteedUntil = spent + GUARANTEED_UNITS;
        do {
            followUp();
            spent++;
        } while (!mustYield() && timers.runNextDue());
    }

    /** Runs the timers that are due, and then as much waiting work as fits into one round. */
    public void runRound() {
        longWork.renewAllowance();
        turnsThisRound = 0;
        beginTurn();
        runTimers();
        long endsAtNanos = System.nanoTime() + ROUND_NANOS;
        for (int left = line.size(); left > 0; left--) {
            turnsThisRound = 0;
            Turn next = line.remove();
            ownInLine -= next.own() ? 1 : 0;
            beginTurn();
            next.work().run();
            followUp();
            if (System.nanoTime() - endsAtNanos >= 0) {
                break;
            }
        }
        turnsThisRound = 0;
    }

    public boolean isIdle() {
        return followUps.isEmpty() && line.isEmpty();
    }

    /** Whether the broker has unfinished work of its own, or a timer that is due. */
    public boolean isBehind() {
        return !followUps.isEmpty() || ownInLine > 0 || timers.nextDeadlineMillis() <= timers.nowMillis();
    }

    private void followUp() {
        while (!followUps.isEmpty() && !mustYield()) {
            spent++;
            followUps.remove().run();
        }
        for (Runnable left; (left = followUps.poll()) != null; ownInLine++) {
            line.add(new Turn(left, true));
        }
    }
}
