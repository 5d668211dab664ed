package mqsh.broker.service;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/**
 * The memory and disk alarm. Publishers are blocked at the memory limit. Dead letters and delayed messages continue up
 * to an eighth above the limit, since consumers may be waiting for them. No message is dropped.
 */
public final class Alarm {
    private static final String LOW_MEMORY = "low on memory";
    private static final long DISK_POLL_MILLIS = 250;

    private final Deadlines timers;
    private final Quota definitions;
    private final Quota consumers;
    private final MessageStore store;
    private final long memoryLimitBytes;
    private final Deadlines.Timer diskPoll;
    private final Consumer<String> notices;
    private final Set<Runnable> blocked = new LinkedHashSet<>();
    private final Set<Job> awaitingRoom = new LinkedHashSet<>();
    private final Set<Job> awaitingSockets = new LinkedHashSet<>();
    private long lastMemoryBytes;
    private boolean mayHaveRoom;
    private boolean onPurpose;
    private @Nullable String reason;

    Alarm(
            MessageStore store,
            Deadlines timers,
            long memoryLimitBytes,
            Quota definitions,
            Quota consumers,
            Consumer<String> notices) {
        this.store = store;
        this.timers = timers;
        this.memoryLimitBytes = memoryLimitBytes;
        this.definitions = definitions;
        this.consumers = consumers;
        this.notices = notices;
        // The timer only has to wake the broker, because each batch ends by measuring the disk again.
        this.diskPoll = timers.create(() -> mayHaveRoom = true);
    }

    /** Why publishers are blocked, or null if they are not. */
    public @Nullable String reason() {
        if (reason == null && memoryBytes() > memoryLimitBytes) {
            change(LOW_MEMORY);
        } else if (reason == null && store.isLowOnDisk()) {
            change(diskProblem());
        }
        return reason == null && onPurpose ? "blocked on purpose by a fault" : reason;
    }

    public boolean isForMemory() {
        return LOW_MEMORY.equals(reason());
    }

    /** Schedules the job once {@link mqsh.store.BodiesInFlight} is no longer full. */
    public void whenBodiesAreSent(Job job) {
        awaitingSockets.add(job);
    }

    public boolean awaitsSockets() {
        return !awaitingSockets.isEmpty();
    }

    /** Whether even dead letters and delayed messages must wait for memory. */
    public boolean isOutOfMemory() {
        return memoryBytes() > memoryLimitBytes + memoryLimitBytes / 8;
    }

    /** Schedules the job once memory, the disk or a route may have changed. */
    public void whenRoom(Job job) {
        awaitingRoom.add(job);
    }

    /** A binding was removed, so a waiting message may now route to fewer queues and fit. */
    public void routesChanged() {
        mayHaveRoom = true;
    }

    public void block(Runnable unblock) {
        blocked.add(unblock);
    }

    public void forget(Runnable unblock) {
        blocked.remove(unblock);
    }

    public boolean isOnPurpose() {
        return onPurpose;
    }

    public void setOnPurpose(boolean blocking) {
        onPurpose = blocking;
    }

    /**
     * Definitions and consumers count for at most half the limit. A data folder may hold more definitions than the
     * quota, and those must not block publishers for ever.
     */
    public long memoryBytes() {
        return store.memoryBytes() + Math.min(definitions.usedBytes() + consumers.usedBytes(), memoryLimitBytes / 2);
    }

    public void review() {
        String diskProblem = diskProblem();
        if (diskProblem != null) {
            diskPoll.armBy(timers.after(DISK_POLL_MILLIS));
        }
        long memoryBytes = memoryBytes();
        // The alarm clears at 90% of the limit, so that publishers are not blocked and unblocked for each message.
        long threshold = LOW_MEMORY.equals(reason) ? memoryLimitBytes / 10 * 9 : memoryLimitBytes;
        change(diskProblem == null && memoryBytes > threshold ? LOW_MEMORY : diskProblem);
        if (mayHaveRoom || memoryBytes != lastMemoryBytes || (!store.isOutOfDisk() && !isOutOfMemory())) {
            release(awaitingRoom);
        }
        mayHaveRoom = false;
        lastMemoryBytes = memoryBytes;
        if (!store.inFlight().isFull()) {
            release(awaitingSockets);
        }
        if (reason == null && !blocked.isEmpty() && !onPurpose) {
            List<Runnable> released = List.copyOf(blocked);
            blocked.clear();
            released.forEach(Runnable::run);
        }
    }

    private @Nullable String diskProblem() {
        return store.isLowOnDisk() ? "low on disk" : store.writeProblem();
    }

    private static void release(Set<Job> jobs) {
        if (!jobs.isEmpty()) {
            jobs.forEach(Job::schedule);
            jobs.clear();
        }
    }

    private void change(@Nullable String changed) {
        if ((changed == null) != (reason == null)) {
            notices.accept(changed == null ? "publishers are no longer blocked" : "blocking publishers: " + changed);
        }
        reason = changed;
    }
}
