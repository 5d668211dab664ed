package mqsh.cli.load;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** What the threads of one run share. */
final class LoadCounters {
    final AtomicLong sent = new AtomicLong();
    final AtomicLong accepted = new AtomicLong();

    /** Without duplicates. */
    final AtomicLong received = new AtomicLong();

    final AtomicLong duplicated = new AtomicLong();
    final AtomicLong reordered = new AtomicLong();

    /** Messages that seem lost, and so no longer count as in flight. */
    final AtomicLong writtenOff = new AtomicLong();

    /** How many messages each publisher has started to send. A higher sequence number in a body means corruption. */
    final AtomicLongArray issued;

    final Recorder latencyMicros = new Recorder(3);
    final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    volatile boolean publishing = true;
    volatile boolean consuming = true;
    volatile long startNanos;
    volatile long lastArrivalMicros;

    LoadCounters(int publishers) {
        issued = new AtomicLongArray(publishers);
    }

    long nowMicros() {
        return (System.nanoTime() - startNanos) / 1000;
    }
}
