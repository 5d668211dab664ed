package mqsh.cli.driver.jms.reading;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.FromJms;
import mqsh.cli.driver.jms.vendor.JmsReadTarget;
import mqsh.cli.driver.jms.vendor.JmsReceiver;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import org.jspecify.annotations.Nullable;

/** Takes messages from a queue or a durable subscription, and limits the prefetch to what the command may hold. */
final class ConsumerSource implements Source {
    private static final int ACKNOWLEDGED_TOGETHER = 1024;
    private static final Duration TRANSIT_TIME = Duration.ofMillis(20);

    private final Lease lease;
    private final ReadRequest request;
    private final JmsReadTarget target;
    private final FromJms mapping;
    private final AttemptLookup attempts;
    private final OptionalLong backlog;
    private final JmsReceiver receiver;
    private final Map<Long, jakarta.jms.Message> unsettled = new HashMap<>();
    private final Set<Object> skipped = new HashSet<>();
    private final AtomicLong confirmed = new AtomicLong();
    private List<jakarta.jms.Message> toAcknowledge = new ArrayList<>();
    private jakarta.jms.@Nullable Message readAhead;
    private int window = 1;
    private long polled;
    private long acknowledged;
    private long posted;
    private boolean ended;
    private boolean closed;

    /** Call it on the lease's thread. */
    ConsumerSource(Lease lease, ReadRequest request, JmsReadTarget target, FromJms mapping, AttemptLookup attempts)
            throws Exception {
        this.lease = lease;
        this.request = request;
        this.target = target;
        this.mapping = mapping;
        this.attempts = attempts;
        this.backlog = request.span() == ReadRequest.Span.BACKLOG
                ? target.depth(request.mode().filtered() ? ReadRequest.UNLIMITED : request.limit())
                : OptionalLong.empty();
        this.receiver = target.receive();
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        try {
            jakarta.jms.Message message = readAhead == null ? poll(wait) : readAhead;
            readAhead = null;
            if (message == null) {
                return null;
            }
            unsettled.put(polled, message);
            return mapping.delivery(message, polled);
        } catch (Exception e) {
            throw lease.explain(e);
        }
    }

    private jakarta.jms.@Nullable Message poll(Duration wait) throws Exception {
        if (exhausted()) {
            return null;
        }
        if (skipped.size() >= ReadRequest.MAX_HELD) {
            throw request.heldTooMany();
        }
        if (!target.acknowledgesEach()) {
            flush();
        }
        allow();
        jakarta.jms.Message message = receiver.poll(wait);
        if (message == null) {
            lease.requireConnected();
            flush();
            return null;
        }
        polled++;
        ended = target.arrivedLater(message);
        return ended ? null : message;
    }

    private void allow() {
        long wanted = request.mode().filtered() ? Long.MAX_VALUE : request.limit() - (polled - skipped.size());
        long room = (long) window - unsettled.size() - toAcknowledge.size();
        long more = Math.min(room, Math.min(wanted, backlog.orElse(Long.MAX_VALUE) - polled));
        receiver.allow(Math.max(0, more), polled - posted);
    }

    @Override
    public boolean exhausted() {
        return readAhead == null && (ended || polled >= backlog.orElse(Long.MAX_VALUE));
    }

    @Override
    public void fetchAhead(int most) {
        window = most;
    }

    @Override
    public void acknowledge(Delivery delivery) {
        jakarta.jms.Message message = unsettled.remove(delivery.tag());
        if (message != null) {
            acknowledged++;
            toAcknowledge.add(message);
            if (toAcknowledge.size() >= Math.min(ACKNOWLEDGED_TOGETHER, window / 2)) {
                flush();
            }
        }
    }

    @Override
    public void skip(Delivery delivery) {
        if (!target.acknowledgesEach()) {
            throw new UnsupportedException(lease.connector().name()
                    + " cannot leave a message and read on. Use --selector in place of --where");
        }
        jakarta.jms.Message message = unsettled.remove(delivery.tag());
        if (message != null) {
            skipped.add(mapping.identity(message));
        }
    }

    @Override
    public void flush() {
        if (toAcknowledge.isEmpty()) {
            return;
        }
        List<jakarta.jms.Message> batch = toAcknowledge;
        toAcknowledge = new ArrayList<>();
        posted = acknowledged;
        allow();
        lease.post(() -> {
            receiver.acknowledge(batch);
            confirmed.addAndGet(batch.size());
        });
    }

    @Override
    public OptionalLong expected() {
        return request.mode().filtered() || request.options().has(DriverOption.SELECTOR) || backlog.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Math.min(backlog.getAsLong(), request.limit()));
    }

    @Override
    public AllowedAttempts attempts() {
        return attempts.get();
    }

    @Override
    public UsedAttempts usedAttempts(Delivery delivery) {
        jakarta.jms.Message message = unsettled.get(delivery.tag());
        return message == null || mapping.leavesOutBodyOf(message)
                ? UsedAttempts.NONE
                : attempts.usedAttemptsOf(message);
    }

    @Override
    public OptionalLong waiting() {
        flush();
        Set<Object> held = new HashSet<>(skipped);
        unsettled.values().forEach(message -> held.add(mapping.identity(message)));
        OptionalLong waiting = lease.call(() -> target.waiting(held));
        if (waiting.orElse(0) == 0 && readAhead == null) {
            // The broker no longer counts a message that it has just sent, so wait briefly for one in transit.
            try {
                readAhead = poll(TRANSIT_TIME);
            } catch (Exception e) {
                throw lease.explain(e);
            }
        }
        return readAhead == null ? waiting : OptionalLong.of(Math.max(1, waiting.orElse(0)));
    }

    @Override
    public OptionalLong otherConsumers() {
        OptionalLong all = lease.call(target::consumers);
        return all.isEmpty() ? all : OptionalLong.of(Math.max(0, all.getAsLong() - 1));
    }

    @Override
    public long confirmedRemovals() {
        return confirmed.get();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        ended = true;
        window = 0;
        try (lease) {
            flush();
            try {
                lease.run(receiver::close);
                lease.requireConnected();
            } catch (Failure failure) {
                lease.abandon(failure);
                receiver.abandoned();
                if (confirmed.get() < acknowledged) {
                    throw failure instanceof UnreachableException
                            ? failure.copy()
                            : new InDoubtException(failure.getMessage(), failure);
                }
            }
        }
    }
}
