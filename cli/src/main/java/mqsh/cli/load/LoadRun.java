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

/** Connects the clients, runs each on its own thread, and waits for the stragglers. */
public final class LoadRun {
    /** A message counts as lost when nothing at all has arrived for this long after the last was sent. */
    private static final long PATIENCE_MICROS = 5_000_000;

    private static final long INTERVAL_MICROS = 1_000_000;

    private final Plan plan;
    private final Cancellation cancellation;
    private final Consumer<Figures> live;
    private final LoadCounters tally;
    private final Histogram latency = new Histogram(3);
    private long intervalStartMicros;
    private long sentBeforeInterval;

    /** {@code live} hears of each second, on the calling thread. */
    public LoadRun(Plan plan, Cancellation cancellation, Consumer<Figures> live) {
        this.plan = plan;
        this.cancellation = cancellation;
        this.live = live;
        this.tally = new LoadCounters(plan.publishers());
    }

    /** Ctrl-C ends the publishing early; what was sent is still accounted for. */
    public Figures run(Publishing publishing, PublishRequest request, Supplier<Source> sources) {
        List<Thread> consumers = new ArrayList<>();
        List<LoadPublisher> publishers = new ArrayList<>();
        try {
            tally.startNanos = System.nanoTime();
            startConsumers(sources, consumers);
            for (int id = 0; id < plan.publishers(); id++) {
                publishers.add(new LoadPublisher(id, plan, tally, publishing, request));
            }
            tally.startNanos = System.nanoTime();
            List<Thread> sending = publishers.stream().map(this::start).toList();
            watchUntil(() -> sending.stream().noneMatch(Thread::isAlive));
            long sentMicros = tally.nowMicros();
            long expected = tally.accepted.get() * plan.copies();
            watchUntil(() -> tally.received.get() >= expected
                    || tally.failure.get() != null
                    || tally.nowMicros() - Math.max(sentMicros, tally.lastArrivalMicros) > PATIENCE_MICROS);
            stop(consumers);
            return total(sentMicros, expected);
        } finally {
            stop(consumers);
            publishers.forEach(LoadPublisher::close);
        }
    }

    private void startConsumers(Supplier<Source> sources, List<Thread> started) {
        List<SeenSequences> shared = newLedger();
        for (int i = 0; i < plan.consumers(); i++) {
            cancellation.throwIfCancelled();
            List<SeenSequences> seen = plan.copies() == 1 ? shared : newLedger();
            Source source = sources.get();
            started.add(start(() -> {
                try (source) {
                    new LoadConsumer(source, plan, tally, seen).run();
                }
            }));
        }
    }

    private List<SeenSequences> newLedger() {
        return Stream.generate(SeenSequences::new).limit(plan.publishers()).toList();
    }

    private Thread start(Runnable client) {
        Thread thread = Daemons.unstarted("mqsh-bench", client);
        thread.setUncaughtExceptionHandler((failed, thrown) -> tally.failure.compareAndSet(
                null, thrown instanceof RuntimeException known ? known : new IllegalStateException(thrown)));
        thread.start();
        return thread;
    }

    private void watchUntil(BooleanSupplier done) {
        Cancellation never = new Cancellation();
        while (!done.getAsBoolean()) {
            never.sleep(Duration.ofMillis(5));
            tally.publishing = !cancellation.isCancelled() && tally.failure.get() == null;
            if (tally.nowMicros() - intervalStartMicros >= INTERVAL_MICROS) {
                live.accept(endInterval());
            }
        }
    }

    private Figures endInterval() {
        Histogram interval = tally.latencyMicros.getIntervalHistogram();
        latency.add(interval);
        long micros = tally.nowMicros() - intervalStartMicros;
        long sent = tally.sent.get() - sentBeforeInterval;
        intervalStartMicros += micros;
        sentBeforeInterval += sent;
        return figures(sent, micros, interval, micros, 0);
    }

    private Figures total(long sentMicros, long expected) {
        RuntimeException failure = tally.failure.get();
        if (failure != null) {
            throw failure;
        }
        latency.add(tally.latencyMicros.getIntervalHistogram());
        // At a set rate the last message leaves one turn before the end.
        long micros = Math.max(sentMicros, (long) (tally.sent.get() * 1e6 / plan.rate()));
        return figures(
                tally.sent.get(),
                micros,
                latency,
                Math.max(micros, tally.lastArrivalMicros),
                Math.max(0, expected - tally.received.get()));
    }

    private Figures figures(long sent, long sendMicros, Histogram arrivals, long receiveMicros, long lost) {
        long received = arrivals.getTotalCount();
        return new Figures(
                sent,
                sent * 1e6 / Math.max(1, sendMicros),
                received,
                received * 1e6 / Math.max(1, receiveMicros),
                lost,
                tally.duplicated.get(),
                tally.reordered.get(),
                arrivals);
    }

    private void stop(List<Thread> consumers) {
        tally.publishing = false;
        tally.consuming = false;
        try {
            for (Thread consumer : consumers) {
                consumer.join();
            }
        } catch (InterruptedException e) {
            throw new CancelledException();
        }
    }
}
