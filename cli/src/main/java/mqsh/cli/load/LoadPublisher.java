package mqsh.cli.load;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.error.Failure;
import mqsh.model.Message;

/**
 * One publishing thread. At a set rate, a message is stamped with the time when it was due, and not when it was sent.
 * So the latency includes any time for which the broker blocked the publisher.
 */
final class LoadPublisher implements Runnable, Publisher.Listener, AutoCloseable {
    private static final long PAUSE_MICROS = 100;
    private static final long STALL_MICROS = 1_000_000;

    private final int id;
    private final LoadPlan plan;
    private final LoadCounters counters;
    private final Publisher publisher;
    private long accepted;

    LoadPublisher(int id, LoadPlan plan, LoadCounters counters, Publishing publishing, PublishRequest request) {
        this.id = id;
        this.plan = plan;
        this.counters = counters;
        this.publisher = publishing.publisher(request, this);
    }

    @Override
    public void run() {
        byte[] blank = new byte[plan.bodyBytes()];
        Arrays.fill(blank, BodyStamp.FILLER);
        long endMicros = plan.duration().toNanos() / 1000;
        long sequence = 0;
        for (long turn = id; turn < plan.count() && awaitWindow(); turn += plan.publishers()) {
            long dueMicros = Double.isFinite(plan.rate()) ? (long) (turn * 1e6 / plan.rate()) : counters.nowMicros();
            if (dueMicros >= endMicros || (Double.isFinite(plan.rate()) && !awaitTime(dueMicros, endMicros))) {
                break;
            }
            byte[] body = blank.clone();
            new BodyStamp(id, sequence, dueMicros).write(body);
            counters.issued.lazySet(id, ++sequence);
            counters.sent.incrementAndGet();
            publisher.publish(plan.destination(), new Message("", "", plan.properties(), body));
        }
        publisher.flush();
        counters.accepted.addAndGet(accepted);
    }

    /**
     * Waits until the message is due. Returns false if the run is over, even for a publisher that has fallen behind.
     */
    private boolean awaitTime(long dueMicros, long endMicros) {
        long now = counters.nowMicros();
        for (; now < dueMicros && counters.publishing; now = counters.nowMicros()) {
            pause(Math.min(dueMicros - now, 100 * PAUSE_MICROS));
        }
        return counters.publishing && now < endMicros + STALL_MICROS;
    }

    /** Once the window is full, waits until a quarter of it is free, so that messages go on leaving in batches. */
    private boolean awaitWindow() {
        if (inFlight() >= plan.inFlight()) {
            long fullSince = counters.nowMicros();
            while (counters.publishing && inFlight() > plan.inFlight() * 3 / 4) {
                pause(PAUSE_MICROS);
                if (counters.nowMicros() - Math.max(fullSince, counters.lastArrivalMicros) > STALL_MICROS) {
                    counters.writtenOff.addAndGet(Math.max(0, inFlight()));
                }
            }
        }
        return counters.publishing;
    }

    private long inFlight() {
        return plan.copies() == 0
                ? 0
                : counters.sent.get() - counters.received.get() / plan.copies() - counters.writtenOff.get();
    }

    private void pause(long micros) {
        publisher.push();
        LockSupport.parkNanos(micros * 1000);
    }

    @Override
    public void accepted() {
        accepted++;
    }

    @Override
    public void refused(Failure why) {
        counters.failure.compareAndSet(null, why);
    }

    @Override
    public void close() {
        publisher.close();
    }
}
