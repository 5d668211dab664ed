package mqsh.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import mqsh.queue.Timers;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/** Holds publishers back while memory or disk is short. Nothing is dropped, and consumers carry on. */
public final class Alarm {
    private static final String LOW_MEMORY = "low on memory";
    private static final long DISK_POLL_MILLIS = 250;

    private final MessageStore store;
    private final long memoryLimitBytes;
    private final Timers timers;
    private final Faults faults;
    private final Timers.Timer diskPoll;
    private final Consumer<String> notices;
    private final List<Client> blocked = new ArrayList<>();
    private @Nullable String reason;

    Alarm(MessageStore store, long memoryLimitBytes, Timers timers, Faults faults, Consumer<String> notices) {
        this.store = store;
        this.memoryLimitBytes = memoryLimitBytes;
        this.timers = timers;
        this.faults = faults;
        this.notices = notices;
        // Waking the broker is enough: each batch ends by looking at the disk again.
        this.diskPoll = timers.create(() -> {});
    }

    /** Why publishers are blocked, or null if they are not. */
    public @Nullable String reason() {
        if (reason == null && store.memoryBytes() > memoryLimitBytes) {
            change(LOW_MEMORY);
        }
        return reason == null && faults.isBlocking() ? "blocked on purpose by a fault" : reason;
    }

    public boolean isForMemory() {
        return LOW_MEMORY.equals(reason());
    }

    void block(Client client) {
        blocked.add(client);
    }

    void forget(Client client) {
        blocked.remove(client);
    }

    void review() {
        String diskProblem = store.isLowOnDisk() ? "low on disk" : store.writeProblem();
        if (diskProblem != null) {
            diskPoll.armBy(timers.nowMillis() + DISK_POLL_MILLIS);
        }
        // Clears below the limit, so that publishers are not stopped and started for each message.
        long threshold = LOW_MEMORY.equals(reason) ? memoryLimitBytes / 10 * 9 : memoryLimitBytes;
        change(diskProblem == null && store.memoryBytes() > threshold ? LOW_MEMORY : diskProblem);
        if (reason == null && !blocked.isEmpty() && !faults.isBlocking()) {
            List<Client> released = List.copyOf(blocked);
            blocked.clear();
            released.forEach(Client::unblock);
        }
    }

    private void change(@Nullable String changed) {
        if ((changed == null) != (reason == null)) {
            notices.accept(changed == null ? "publishers are no longer blocked" : "blocking publishers: " + changed);
        }
        reason = changed;
    }
}
