package mqsh.queue;

import mqsh.model.MessageProperties;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.store.Entry;

/** RabbitMQ's classic queue: a requeued message gets its old position, and there is no delivery limit. */
final class ClassicQueue extends WorkQueue {
    ClassicQueue(long id, QueueDefinition definition, QueueSettings settings, QueueHost host) {
        super(
                id,
                definition,
                settings,
                host,
                new ConsumerRotation(settings.singleActiveConsumer() ? SingleActiveConsumer.forClassicQueue() : null));
    }

    @Override
    public QueueType type() {
        return QueueType.CLASSIC;
    }

    @Override
    public int rejectionOrder(Entry entry) {
        return -entry.priority();
    }

    @Override
    int priorityOf(MessageProperties properties) {
        return settings().maxPriority() == 0
                ? 0
                : Math.min(properties.priority(), settings().maxPriority());
    }

    @Override
    boolean keepsThroughCrash(MessageProperties properties) {
        return properties.persistent()
                && definition().durable()
                && !definition().exclusive();
    }

    @Override
    void makeReadyAgain(Entry entry, boolean failed) {
        ready.requeue(entry);
    }
}
