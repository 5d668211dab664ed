package mqsh.cli.load;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.Source;
import mqsh.cli.error.CancelledException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Daemons;
import org.HdrHistogram.Histogram;

/** Connects the publishers and consumers, runs each on its own thread, and waits for the last messages to arrive. */
public final class LoadRun {
    /** A message counts as lost when nothing at all has arrived for this long after the last was sent. */
    private static final long LOST_AFTER_MICROS = 5_000_000;

    private static final long INTERVAL_MICROS = 1_000_000;

    private final LoadPlan plan;
    private final Cancellation cancellation;
    private final Consumer<LoadFigures> live;
    private final LoadCounters counters;
    private final Histogram latency = new Histogram(3);
    private long intervalStartMicros;
    private long sentBeforeInterval;

    /** {@code live} gets the figures of each second, on the calling thread. */
    public LoadRun(LoadPlan plan, Cancellation cancellation, Consumer<LoadFigures> live) {
        this.plan = plan;
        this.cancellation = cancellation;
        this.live = live;
        this.counters = new LoadCounters(plan.publishers());
    }

    /** Ctrl-C ends the publishing early; what was sent is still accounted for. */
    public LoadFigures run(Publishing publishing, PublishRequest request, Supplier<Source> sources) {
        List<Thread> consumers = new ArrayList<>();
        List<LoadPublisher> publishers = new ArrayList<>();
        try {
            counters.startNanos = System.nanoTime();
            startConsumers(sources, consumers);
            for (int id = 0; id < plan.publishers(); id++) {
                publishers.add(new LoadPublisher(id, plan, counters, publishing, request));
            }
            counters.startNanos = System.nanoTime();
            List<Thread> sending = publishers.stream().map(this::start).toList();
            watchUntil(() -> sending.stream().noneMatch(Thread::isAlive));
            long sentMicros = counters.nowMicros();
            long expected = counters.accepted.get() * plan.copies();
            watchUntil(() -> counters.received.get() >= expected
                    || counters.failure.get() != null
                    || counters.nowMicros() - Math.max(sentMicros, counters.lastArrivalMicros) > LOST_AFTER_MICROS);
            stop(consumers);
            return total(sentMicros, expected);
        } finally {
            stop(consumers);
            publishers.forEach(LoadPublisher::close);
        }
    }

    private void startConsumers(Supplier<Source> sources, List<Thread> started) {
        List<SeenSequences> shared = newSeenByPublisher();
        for (int i = 0; i < plan.consumers(); i++) {
            cancellation.throwIfCancelled();
            List<SeenSequences> seen = plan.copies() == 1 ? shared : newSeenByPublisher();
            Source source = sources.get();
            started.add(start(() -> {
                try (source) {
                    new LoadConsumer(source, plan, counters, seen).run();
                }
            }));
        }
    }

    private List<SeenSequences> newSeenByPublisher() {
        return Stream.generate(SeenSequences::new).limit(plan.publishers()).toList();
    }

    private Thread start(Runnable client) {
        Thread thread = Daemons.unstarted("mqsh-bench", client);
        thread.setUncaughtExceptionHandler((failed, thrown) -> counters.failure.compareAndSet(
                null, thrown instanceof RuntimeException known ? known : new IllegalStateException(thrown)));
        thread.start();
        return thread;
    }

    private void watchUntil(BooleanSupplier done) {
        Cancellation never = new Cancellation();
        while (!done.getAsBoolean()) {
            never.sleep(Duration.ofMillis(5));
            counters.publishing = !cancellation.isCancelled() && counters.failure.get() == null;
            if (counters.nowMicros() - intervalStartMicros >= INTERVAL_MICROS) {
                live.accept(endInterval());
            }
        }
    }

    private LoadFigures endInterval() {
        Histogram interval = counters.latencyMicros.getIntervalHistogram();
        latency.add(interval);
        long micros = counters.nowMicros() - intervalStartMicros;
        long sent = counters.sent.get() - sentBeforeInterval;
        intervalStartMicros += micros;
        sentBeforeInterval += sent;
        return figures(sent, micros, interval, micros, 0);
    }

    private LoadFigures total(long sentMicros, long expected) {
        RuntimeException failure = counters.failure.get();
        if (failure != null) {
            throw failure;
        }
        latency.add(counters.latencyMicros.getIntervalHistogram());
        // At a set rate, the last message is sent one interval before the end of the run.
        long micros = Math.max(sentMicros, (long) (counters.sent.get() * 1e6 / plan.rate()));
        return figures(
                counters.sent.get(),
                micros,
                latency,
                Math.max(micros, counters.lastArrivalMicros),
                Math.max(0, expected - counters.received.get()));
    }

    private LoadFigures figures(long sent, long sendMicros, Histogram arrivals, long receiveMicros, long lost) {
        long received = arrivals.getTotalCount();
        return new LoadFigures(
                sent,
                sent * 1e6 / Math.max(1, sendMicros),
                received,
                received * 1e6 / Math.max(1, receiveMicros),
                lost,
                counters.duplicated.get(),
                counters.reordered.get(),
                arrivals);
    }

    private void stop(List<Thread> consumers) {
        counters.publishing = false;
        counters.consuming = false;
        try {
            for (Thread consumer : consumers) {
                consumer.join();
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }
}
