package mqsh.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import mqsh.model.DeathReason;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * RabbitMQ 4.3's quorum queue: every message is durable, deliveries are counted, and requeued messages are delivered
 * first.
 */
final class QuorumQueue extends WorkQueue {
    private static final int DEFAULT_PRIORITY = 4;
    private static final int MAX_PRIORITY = 31;
    private static final int RETURNS = MAX_PRIORITY + 1;
    private static final int UNLIMITED_PREFETCH = 2000;
    private static final long DEFAULT_CONSUMER_TIMEOUT_MILLIS = 30 * 60_000;

    /** The annotation by which a consumer that requeues a message sets the time of its redelivery. */
    private static final String DELIVERY_TIME = "x-opt-delivery-time";

    private record Retry(long dueAtMillis, Entry entry) {}

    private static final Comparator<Retry> BY_TIME = Comparator.comparingLong(Retry::dueAtMillis)
            .thenComparingLong(retry -> retry.entry().sequence());

    private final PriorityQueue<Retry> retries = new PriorityQueue<>(1, BY_TIME);
    private final Deadlines.Timer retryTimer;
    private long retryBytes;

    /**
     * Cancelled consumers that still have unsettled messages. RabbitMQ counts these as consumers, and each unsettled
     * get too.
     */
    private final Set<QueueConsumer> cancelled = new HashSet<>();

    private int unsettledGets;

    QuorumQueue(long id, QueueDefinition definition, QueueSettings settings, QueueHost host) {
        super(
                id,
                definition,
                settings,
                host,
                new ConsumerRotation(settings.singleActiveConsumer() ? SingleActiveConsumer.forQuorumQueue() : null));
        this.retryTimer = timers.create(this::releaseRetries);
    }

    @Override
    public QueueType type() {
        return QueueType.QUORUM;
    }

    @Override
    public int prefetchFor(int asked) {
        return asked == 0 ? UNLIMITED_PREFETCH : asked;
    }

    @Override
    public long consumerTimeoutMillis(@Nullable Long asked) {
        long configured = settings().consumerTimeoutMillis();
        return asked != null
                ? asked
                : configured == QueueSettings.UNLIMITED ? DEFAULT_CONSUMER_TIMEOUT_MILLIS : configured;
    }

    @Override
    public int declaredConsumerCount() {
        return consumers.activeCount() + cancelled.size() + unsettledGets;
    }

    @Override
    public @Nullable QueueDelivery get(boolean autoAck) {
        QueueDelivery delivery = super.get(autoAck);
        unsettledGets += delivery == null || autoAck ? 0 : 1;
        return delivery;
    }

    @Override
    public void removeConsumer(QueueConsumer consumer) {
        if (consumer.unsettled() > 0) {
            cancelled.add(consumer);
        }
        super.removeConsumer(consumer);
    }

    @Override
    public void settledBy(@Nullable QueueConsumer consumer) {
        if (consumer == null) {
            unsettledGets--;
        } else if (consumer.unsettled() == 0) {
            cancelled.remove(consumer);
        }
        super.settledBy(consumer);
    }

    @Override
    boolean arrivesRedelivered(Entry entry) {
        return entry.failures() > 0;
    }

    @Override
    public int purge() {
        int waiting = retries.size();
        retries.forEach(retry -> store.settle(retry.entry()));
        retries.clear();
        retryBytes = 0;
        retryTimer.cancel();
        return waiting + super.purge();
    }

    @Override
    int priorityOf(MessageProperties properties) {
        return properties.has(Property.PRIORITY) ? Math.min(properties.priority(), MAX_PRIORITY) : DEFAULT_PRIORITY;
    }

    @Override
    boolean keepsThroughCrash(MessageProperties properties) {
        return true;
    }

    @Override
    boolean limitsBeforeRedelivering() {
        return false;
    }

    @Override
    long length() {
        return super.length() + retries.size();
    }

    @Override
    long lengthBytes() {
        return super.lengthBytes() + retryBytes;
    }

    @Override
    Message redelivered(Message message, Entry entry) {
        return message.withProperties(message.properties()
                .withHeader(
                        "x-acquired-count",
                        FieldValue.of(entry.deliveries() > 0 ? entry.deliveries() : entry.failures()))
                .withHeader("x-delivery-count", entry.failures() == 0 ? null : FieldValue.of(entry.failures())));
    }

    /**
     * A consumer leaves the rotation as soon as its prefetch is used up, so it later rejoins at the end, as on
     * RabbitMQ.
     */
    @Override
    void served(QueueConsumer consumer) {
        if (consumer.unsettled() >= consumer.window()) {
            consumers.passOver(consumer);
        }
    }

    /** A message that a consumer put off until a later time goes on waiting. */
    @Override
    public void restore(List<Entry> entries) {
        List<Entry> due = new ArrayList<>();
        for (Entry entry : entries) {
            Long wantedAtMillis = store.annotationsOf(entry).integer(DELIVERY_TIME);
            if (wantedAtMillis != null && wantedAtMillis > timers.wallMillis()) {
                retryIn(wantedAtMillis - timers.wallMillis(), entry);
            } else {
                due.add(entry);
            }
        }
        super.restore(due);
    }

    @Override
    void makeReadyAgain(Entry entry, boolean failed) {
        Long wantedAtMillis = store.takeNewAnnotations(entry).integer(DELIVERY_TIME);
        if (entry.failures() > settings().deliveryLimit()) {
            evictions.discard(entry, DeathReason.DELIVERY_LIMIT);
        } else if (wantedAtMillis != null && wantedAtMillis > timers.wallMillis()) {
            retryIn(wantedAtMillis - timers.wallMillis(), entry);
        } else if (delays(failed)) {
            long attempts = Math.max(1, entry.failures());
            long minMillis = settings().delayedRetryMinMillis();
            long maxMillis = settings().delayedRetryMaxMillis();
            retryIn(attempts > maxMillis / minMillis ? maxMillis : minMillis * attempts, entry);
        } else {
            ready.add(entry, RETURNS);
        }
    }

    private void retryIn(long delayMillis, Entry entry) {
        Retry retry = new Retry(timers.after(delayMillis), entry);
        retries.add(retry);
        retryBytes += entry.bodySize();
        retryTimer.armBy(retry.dueAtMillis());
    }

    private boolean delays(boolean failed) {
        return switch (settings().delayedRetry()) {
            case DISABLED -> false;
            case ALL -> true;
            case FAILED -> failed;
            case RETURNED -> !failed;
        };
    }

    private void releaseRetries() {
        long nowMillis = timers.nowMillis();
        while (!retries.isEmpty() && retries.element().dueAtMillis() <= nowMillis) {
            Entry entry = retries.remove().entry();
            retryBytes -= entry.bodySize();
            ready.add(entry, RETURNS);
        }
        retryTimer.armAt(retries.isEmpty() ? Entry.NEVER : retries.element().dueAtMillis());
        dispatchLater();
    }
}
