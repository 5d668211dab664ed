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
 * Back pressure on every source of messages while memory or disk is short. Publishers stop at the limit. Dead letters
 * and delayed messages go on for another eighth, since consumers may be waiting for them. Nothing is dropped.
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
        // Waking the broker is enough: each batch ends by looking at the disk again.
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

    /** Schedules the job once fewer large bodies are on their way to clients. */
    public void whenBodiesAreSent(Job job) {
        awaitingSockets.add(job);
    }

    public boolean awaitsSockets() {
        return !awaitingSockets.isEmpty();
    }

    /** Whether the headroom for the broker's own messages is used up too. */
    public boolean isOutOfMemory() {
        return memoryBytes() > memoryLimitBytes + memoryLimitBytes / 8;
    }

    /** Schedules the job once memory, the disk or a route may have changed. */
    public void whenRoom(Job job) {
        awaitingRoom.add(job);
    }

    /** What waits for room may now have fewer places to go. */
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

    /** What a data folder brought beyond the quotas must not block publishers for ever, so they count for at most half. */
    public long memoryBytes() {
        return store.memoryBytes() + Math.min(definitions.usedBytes() + consumers.usedBytes(), memoryLimitBytes / 2);
    }

    public void review() {
        String diskProblem = diskProblem();
        if (diskProblem != null) {
            diskPoll.armBy(timers.after(DISK_POLL_MILLIS));
        }
        long memoryBytes = memoryBytes();
        // Clears below the limit, so that publishers are not stopped and started for each message.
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
