package mqsh.broker;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.queue.Job;
import mqsh.queue.Timers;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/**
 * Back pressure on every source of messages while memory or disk is short. Publishers stop at the limit. Dead letters
 * and delayed messages go on for another eighth, since consumers may be waiting for them. Nothing is dropped.
 */
public final class Alarm {
    private static final String LOW_MEMORY = "low on memory";
    private static final long DISK_POLL_MILLIS = 250;

    private final Broker broker;
    private final MessageStore store;
    private final long memoryLimitBytes;
    private final Timers.Timer diskPoll;
    private final Consumer<String> notices;
    private final Set<Client> blocked = new LinkedHashSet<>();
    private final Set<Job> awaitingRoom = new LinkedHashSet<>();
    private final Set<Job> awaitingSockets = new LinkedHashSet<>();
    private long lastMemoryBytes;
    private boolean mayHaveRoom;
    private @Nullable String reason;

    Alarm(Broker broker, Consumer<String> notices) {
        this.broker = broker;
        this.store = broker.store;
        this.memoryLimitBytes = broker.limits().memoryBytes();
        this.notices = notices;
        // Waking the broker is enough: each batch ends by looking at the disk again.
        this.diskPoll = broker.timers.create(() -> mayHaveRoom = true);
    }

    /** Why publishers are blocked, or null if they are not. */
    public @Nullable String reason() {
        if (reason == null && broker.memoryBytes() > memoryLimitBytes) {
            change(LOW_MEMORY);
        } else if (reason == null && store.isLowOnDisk()) {
            change(diskProblem());
        }
        return reason == null && broker.faults().isBlocking() ? "blocked on purpose by a fault" : reason;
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
    boolean isOutOfMemory() {
        return broker.memoryBytes() > memoryLimitBytes + memoryLimitBytes / 8;
    }

    /** Schedules the job once memory, the disk or a route may have changed. */
    void whenRoom(Job job) {
        awaitingRoom.add(job);
    }

    /** What waits for room may now have fewer places to go. */
    void routesChanged() {
        mayHaveRoom = true;
    }

    void block(Client client) {
        blocked.add(client);
    }

    void forget(Client client) {
        blocked.remove(client);
    }

    void review() {
        String diskProblem = diskProblem();
        if (diskProblem != null) {
            diskPoll.armBy(broker.timers.after(DISK_POLL_MILLIS));
        }
        long memoryBytes = broker.memoryBytes();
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
        if (reason == null && !blocked.isEmpty() && !broker.faults().isBlocking()) {
            List<Client> released = List.copyOf(blocked);
            blocked.clear();
            released.forEach(Client::unblock);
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
