package mqsh.broker.session;

import java.util.ArrayDeque;
import mqsh.broker.service.SharedServices;
import org.jspecify.annotations.Nullable;

/**
 * A session's confirms and other answers that wait for the disk. They are sent in order, and consecutive publishes of
 * one batch that have the same outcome share one confirm.
 */
public final class PendingAnswers {
    private final ClientRegistry registry;
    private final SharedServices services;
    private final SessionListener listener;
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();

    /** The range of publishes that the next publish of this batch may extend. */
    private @Nullable Run open;

    private boolean on;
    private long published;
    private long confirmed;

    private interface Waiting {
        long syncPoint();

        /** Whether the answer keeps waiting while the disk is full, instead of failing. */
        default boolean outlastsFullDisk() {
            return true;
        }

        void answer(boolean durable);
    }

    private record Action(long syncPoint, boolean outlastsFullDisk, Runnable durable, Runnable failed)
            implements Waiting {
        @Override
        public void answer(boolean isDurable) {
            (isDurable ? durable : failed).run();
        }
    }

    private final class Run implements Waiting {
        final boolean accepted;
        long last;
        long syncPoint;

        Run(boolean accepted) {
            this.accepted = accepted;
        }

        @Override
        public long syncPoint() {
            return syncPoint;
        }

        @Override
        public void answer(boolean durable) {
            listener.confirmed(confirmed + 1, last, accepted && durable);
            confirmed = last;
        }
    }

    public PendingAnswers(ClientRegistry registry, SessionListener listener) {
        this.registry = registry;
        this.services = registry.services;
        this.listener = listener;
    }

    void turnOn() {
        on = true;
    }

    boolean isOn() {
        return on;
    }

    long unconfirmed() {
        return published - confirmed;
    }

    /** The sync point is 0 for a message that need not reach the disk. */
    void published(boolean accepted, long syncPoint) {
        if (!on) {
            return;
        }
        if (open == null || open.accepted != accepted) {
            open = new Run(accepted);
            await(open);
        }
        open.last = ++published;
        open.syncPoint = Math.max(open.syncPoint, syncPoint);
    }

    public void whenDurable(Runnable durable, Runnable failed) {
        open = null;
        await(new Action(services.store.syncPoint(), true, durable, () -> services.scheduler.soon(failed)));
    }

    /** Unlike {@link #whenDurable}, this fails as soon as the journal cannot be written. */
    void whenSynced(long syncPoint, Runnable durable, Runnable failed) {
        await(new Action(syncPoint, false, durable, () -> services.scheduler.soon(failed)));
    }

    /** Sends the answers that are due, and returns whether none is left. */
    boolean release() {
        open = null;
        while (!waiting.isEmpty()) {
            boolean durable = waiting.element().syncPoint() <= services.store.synced();
            if (!durable
                    && (waiting.element().outlastsFullDisk()
                            ? !services.store.syncHasFailed()
                            : services.store.writeProblem() == null)) {
                return false;
            }
            waiting.remove().answer(durable);
        }
        return true;
    }

    void abandon() {
        waiting.clear();
    }

    private void await(Waiting answer) {
        waiting.add(answer);
        registry.awaitingDisk.add(this);
    }
}
