package mqsh.cli.driver.jms;

import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import mqsh.cli.driver.Background;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** Sends in transactions. A commit confirms a whole batch in one round trip, and without it the broker has none of the batch. */
final class JmsPublisher implements Publisher {
    private static final int BATCH_MESSAGES = 1000;
    private static final int BATCH_BYTES = 4 << 20;
    private static final Duration AFTER_CTRL_C = Duration.ofSeconds(3);

    private enum Stage {
        SENDING,
        COMMITTING,
        ABANDONED
    }

    private record Line(Lease lease, Session session, MessageProducer producer, ToJms mapping) {}

    private record Pending(jakarta.jms.Destination to, ToJms.Outgoing outgoing) {}

    private final Vendor vendor;
    private final ConnectionPool pool;
    private final PublishRequest request;
    private final Listener listener;
    private final @Nullable BodyType bodyType;
    private final Map<Destination, Vendor.Outlet> outlets = new HashMap<>();
    private final List<Pending> batch = new ArrayList<>();
    private long batchBytes;
    private @Nullable Line line;

    JmsPublisher(Vendor vendor, ConnectionPool pool, PublishRequest request, Listener listener) {
        this.vendor = vendor;
        this.pool = pool;
        this.request = request;
        this.listener = listener;
        this.bodyType = request.options()
                .value(DriverOption.BODY_TYPE)
                .map(BodyType::chosen)
                .orElse(null);
    }

    @Override
    public void expect(Destination to, long messages) {
        outlet(to);
    }

    @Override
    public void publish(Destination to, Message message) {
        try {
            Vendor.Outlet outlet = outlet(to);
            Line open = line();
            ToJms.Outgoing outgoing = open.lease().call(() -> open.mapping().convert(message, bodyType));
            outlet.admit().accept(outgoing.message());
            batch.add(new Pending(outlet.destination(), outgoing));
        } catch (Failure failure) {
            flush();
            listener.refused(failure);
            return;
        }
        batchBytes += message.body().length;
        if (batch.size() >= BATCH_MESSAGES || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (batch.isEmpty()) {
            return;
        }
        List<Pending> sent = List.copyOf(batch);
        batch.clear();
        batchBytes = 0;
        Optional<Failure> refusal = transact(sent);
        sent.forEach(pending -> refusal.ifPresentOrElse(listener::refused, listener::accepted));
    }

    private Optional<Failure> transact(List<Pending> messages) {
        Line open;
        try {
            open = line();
        } catch (Failure lostBeforeSending) {
            return Optional.of(lostBeforeSending);
        }
        return transact(open, messages);
    }

    private Optional<Failure> transact(Line open, List<Pending> messages) {
        AtomicReference<Stage> stage = new AtomicReference<>(Stage.SENDING);
        Background<Boolean> work = Background.start(() -> {
            for (Pending pending : messages) {
                ToJms.Outgoing out = pending.outgoing();
                open.producer().send(pending.to(), out.message(), out.deliveryMode(), out.priority(), out.timeToLive());
            }
            if (stage.compareAndSet(Stage.SENDING, Stage.COMMITTING)) {
                open.session().commit();
            }
            return true;
        });
        if (!await(work)) {
            boolean committing = stage.getAndSet(Stage.ABANDONED) == Stage.COMMITTING;
            open.lease().abandon();
            return Optional.of(
                    new Failure(
                            committing ? ExitCode.IN_DOUBT : ExitCode.REFUSED,
                            vendor.name() + (committing ? " did not confirm" : " did not take the messages")
                                    + " in time. The destination or the broker's store may be full: make room, or raise --timeout"));
        }
        try {
            work.get(Duration.ZERO);
            return Optional.empty();
        } catch (Exception e) {
            Failure failure = open.lease().explain(e);
            open.lease().abandon(); // Nothing may commit the part of the batch that was sent.
            return Optional.of(
                    stage.get() == Stage.COMMITTING
                                    && (failure.is(ExitCode.UNREACHABLE) || !JmsErrors.isVerdict(vendor, e))
                            ? new Failure(ExitCode.IN_DOUBT, failure.getMessage(), e)
                            : failure);
        }
    }

    private boolean await(Background<?> work) {
        Deadline deadline = Deadline.after(request.confirmTimeout());
        while (!work.endsWithin(deadline.remaining(Cancellation.SLICE))) {
            if (deadline.passed()) {
                return false;
            }
            if (request.cancellation().isCancelled()) {
                return work.endsWithin(deadline.remaining(AFTER_CTRL_C));
            }
        }
        return true;
    }

    private Vendor.Outlet outlet(Destination to) {
        if (to instanceof Destination.Exchange) {
            throw JmsBroker.noExchanges(vendor);
        }
        Line open = line();
        return outlets.computeIfAbsent(
                to,
                unknown -> open.lease()
                        .call(() -> to.holdsMessages()
                                ? vendor.queueToSend(open.lease(), to.name(), request)
                                : Vendor.Outlet.of(vendor.dialect().topic(open.session(), to.name()))));
    }

    private Line line() {
        if (line == null) {
            Lease lease = pool.borrow(ConnectionPool.Profile.USUAL);
            try {
                Session session = lease.session(Session.SESSION_TRANSACTED);
                line = new Line(lease, session, session.createProducer(null), new ToJms(vendor, session, request));
            } catch (JMSException e) {
                try (lease) {
                    throw lease.explain(e);
                }
            }
        }
        line.lease().requireConnected();
        return line;
    }

    @Override
    public void close() {
        if (line != null) {
            line.lease().close();
        }
    }
}
