package mqsh.cli.driver.jms.activemq;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Json;

/** Counts the scheduled messages of each queue. The broker reads all its jobs for that, so a slow answer is cached. */
final class ScheduledCounts {
    private static final int SLOW_FROM_JOBS = 5_000;
    private static final int REST_PER_WORK = 10;

    private final ConnectionPool pool;
    private final JolokiaAccess jolokia;
    private Optional<Map<String, Long>> last = Optional.empty();
    private Deadline stale = Deadline.after(Duration.ZERO);

    ScheduledCounts(ConnectionPool pool, JolokiaAccess jolokia) {
        this.pool = pool;
        this.jolokia = jolokia;
    }

    /** Empty if the broker does not report them. */
    synchronized Optional<Map<String, Long>> byQueue() {
        if (stale.passed()) {
            try {
                last = count(pool.use(jolokia::beans));
            } catch (RefusedException failure) {
                last = Optional.empty();
            }
        }
        return last;
    }

    private Optional<Map<String, Long>> count(JolokiaBeans beans) {
        long start = System.nanoTime();
        Collection<String> names = beans.hasScheduler() ? beans.scheduledJobs().values() : List.of();
        Optional<Collection<String>> queues = Optional.of(names);
        // Jolokia does not distinguish a queue from a topic of the same name, and on an older broker it gives no name.
        if (names.contains("") || (!names.isEmpty() && !Collections.disjoint(ambiguous(beans), names))) {
            queues = names.size() > ReadRequest.MAX_HELD
                    ? Optional.empty()
                    : Optional.of(pool.use(ScheduledCounts::queuesOfJobs));
        }
        if (names.size() >= SLOW_FROM_JOBS) {
            stale = Deadline.after(Duration.ofNanos(System.nanoTime() - start).multipliedBy(REST_PER_WORK));
        }
        return queues.map(all -> all.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting())));
    }

    private static Set<String> ambiguous(JolokiaBeans beans) {
        Set<String> names = new HashSet<>(Json.texts(beans.destinations("Topic", "Name"), "Name"));
        names.retainAll(new HashSet<>(Json.texts(beans.destinations("Queue", "Name"), "Name")));
        return names;
    }

    private static Collection<String> queuesOfJobs(Lease lease) throws Exception {
        List<String> names = new ArrayList<>();
        try (JobCursor cursor = new JobCursor(lease)) {
            for (SchedulerJob job = cursor.next(); job != null; job = cursor.next()) {
                if (job.destination().isQueue()) {
                    names.add(job.destination().getPhysicalName());
                }
            }
        }
        return names;
    }
}
