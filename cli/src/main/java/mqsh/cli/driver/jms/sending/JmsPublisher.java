package mqsh.cli.driver.jms.sending;

import static java.util.Objects.requireNonNull;

import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.driver.jms.mapping.ToJms;
import mqsh.cli.driver.jms.vendor.JmsSendTarget;
import mqsh.cli.driver.jms.vendor.Scheduling;
import mqsh.cli.driver.jms.vendor.Vendor;
import mqsh.cli.driver.publishing.ConfirmWindow;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NoExchangesException;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** Sends in transactions. One commit confirms a whole batch, and until the commit the broker stores none of it. */
public final class JmsPublisher implements Publisher {
    private static final int BATCH_MESSAGES = 1000;
    private static final int BATCH_BYTES = 4 << 20;

    private record Sender(Lease lease, Session session, MessageProducer producer, ToJms mapping) {}

    private final Vendor vendor;
    private final ConnectionPool pool;
    private final PublishRequest request;
    private final Listener listener;
    private final @Nullable BodyType bodyType;
    private final Duration delay;
    private final Scheduling scheduling;
    private final Map<Destination, JmsSendTarget> sendTargets = new HashMap<>();
    private final ConfirmWindow<SendTransaction> window = new ConfirmWindow<>(BATCH_MESSAGES);
    private SendTransaction batch = new SendTransaction();
    private long batchBytes;
    private long lastNumber;
    private @Nullable Sender sender;
    private jakarta.jms.@Nullable Message last;

    public JmsPublisher(Vendor vendor, ConnectionPool pool, PublishRequest request, Listener listener) {
        this.vendor = vendor;
        this.pool = pool;
        this.request = request;
        this.listener = listener;
        this.delay = ScheduleHeaders.delay(request.options());
        this.scheduling = vendor.destinations().scheduling();
        this.bodyType = request.options()
                .value(DriverOption.BODY_TYPE)
                .map(BodyType::chosen)
                .orElse(null);
    }

    @Override
    public void expect(Destination to, long messages) {
        sendTarget(to);
    }

    @Override
    public void publish(Destination to, Message message) {
        try {
            JmsSendTarget sendTarget = sendTarget(to);
            ToJms.Outgoing outgoing = admit(sendTarget, message);
            batch.add(
                    sendTarget,
                    outgoing,
                    sendTarget.arrivals() != null && delay.isZero() && EnqueueCount.shows(message));
            last = outgoing.message();
        } catch (Failure failure) {
            flush();
            listener.refused(failure);
            return;
        }
        lastNumber = window.add(batch, message.body().length);
        batchBytes += message.body().length;
        if (window.isFull() || batchBytes >= BATCH_BYTES) {
            flush();
        }
    }

    @Override
    public void check(Destination to, Message message) {
        admit(sendTarget(to), message);
    }

    /** Returns the message as it is to be sent. Fails for one that must not be sent. */
    private ToJms.Outgoing admit(JmsSendTarget sendTarget, Message message) {
        ToJms.Outgoing outgoing = convert(message);
        sendTarget.admit().accept(outgoing.message());
        return outgoing;
    }

    private ToJms.Outgoing convert(Message message) {
        Sender open = sender();
        try {
            ToJms.Outgoing outgoing = open.mapping().convert(message, bodyType);
            outgoing = delay.isZero() ? outgoing : delayed(outgoing);
            scheduling.complete(outgoing.message());
            return outgoing;
        } catch (JMSException | JMSRuntimeException e) {
            throw open.lease().explain(e);
        }
    }

    /** Schedules the message, so that on every broker its time to live starts when it is due. */
    private ToJms.Outgoing delayed(ToJms.Outgoing out) throws JMSException {
        scheduling.mark(out.message(), delay);
        return out.timeToLive() == 0 || scheduling.restartsTimeToLive()
                ? out
                : new ToJms.Outgoing(
                        out.message(), out.deliveryMode(), out.priority(), out.timeToLive() + delay.toMillis());
    }

    @Override
    public void flush() {
        if (window.outstanding() == 0) {
            return;
        }
        Sender open = requireNonNull(sender);
        SendTransaction sent = batch;
        long number = lastNumber;
        batch = new SendTransaction();
        batchBytes = 0;
        open.lease().start(() -> window.settle(number, true, sent.run(open.lease(), open.session(), open.producer())));
        if (window.await(() -> window.outstanding() == 0, this::report, request) != ConfirmWindow.Wait.DONE) {
            sent.abandon(open.lease());
            window.settle(number, true, false);
            window.collect(this::report);
        }
    }

    private void report(SendTransaction transaction, boolean accepted) {
        if (accepted) {
            listener.accepted();
        } else {
            listener.refused(transaction.failure());
        }
    }

    @Override
    public Optional<String> lastMessageId() {
        jakarta.jms.Message sent = last;
        return sent == null
                ? Optional.empty()
                : Optional.ofNullable(sender().lease().call(sent::getJMSMessageID));
    }

    private JmsSendTarget sendTarget(Destination to) {
        if (to instanceof Destination.Exchange) {
            throw new NoExchangesException(vendor.name());
        }
        Sender open = sender();
        return sendTargets.computeIfAbsent(
                to,
                unknown -> open.lease()
                        .call(() -> to.holdsMessages()
                                ? vendor.destinations().toSend(open.lease(), to.name(), request)
                                : JmsSendTarget.of(vendor.dialect().topic(open.session(), to.name()))));
    }

    private Sender sender() {
        if (sender == null) {
            sender = pool.open(null, lease -> {
                Session session = lease.sendingSession();
                MessageProducer producer = lease.own(session.createProducer(null));
                if (!delay.isZero()) {
                    scheduling.prepare(lease, producer, delay);
                }
                return new Sender(lease, session, producer, vendor.toJms(session, request));
            });
        }
        sender.lease().requireConnected();
        return sender;
    }

    @Override
    public void close() {
        if (sender != null) {
            sender.lease().close();
        }
    }
}
