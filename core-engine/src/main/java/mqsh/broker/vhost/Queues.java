package mqsh.broker.vhost;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.Quota;
import mqsh.broker.service.SharedServices;
import mqsh.model.DeathReason;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.queue.QueueHost;
import mqsh.queue.QueueType;
import mqsh.queue.QueueWatcher;
import mqsh.queue.StreamDeliveryBudget;
import mqsh.queue.WorkQueue;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Job;
import mqsh.schedule.Scheduler;
import mqsh.store.Entry;
import mqsh.store.MessageStore;
import org.jspecify.annotations.Nullable;

/** The queues of a virtual host, and who owns the exclusive ones. */
public final class Queues {
    public static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";
    public static final String DIRECT_REPLY_PREFIX = DIRECT_REPLY_TO + ".";

    private static final int UNITS_PER_REMOVAL = 8;

    private final VirtualHost vhost;
    private final Map<String, MessageQueue> byName = new HashMap<>();
    private final Map<MessageQueue, QueueOwner> owners = new HashMap<>();

    private final QueueHost host = new QueueHost() {
        @Override
        public MessageStore store() {
            return vhost.services.store;
        }

        @Override
        public Deadlines timers() {
            return vhost.services.timers;
        }

        @Override
        public Scheduler scheduler() {
            return vhost.services.scheduler;
        }

        @Override
        public StreamDeliveryBudget streamDeliveries() {
            return vhost.services.streamDeliveries;
        }

        @Override
        public void whenBodiesAreSent(Job job) {
            vhost.services.alarm.whenBodiesAreSent(job);
        }

        @Override
        public void deadLetter(WorkQueue queue, Entry entry, DeathReason reason) {
            vhost.deadLetters.add(new PendingDeadLetter(queue, entry, reason));
        }

        @Override
        public int dropStuckDeadLetters(WorkQueue queue) {
            return vhost.deadLetters.dropStuck(queue);
        }

        @Override
        public void expired(MessageQueue queue) {
            remove(queue);
        }

        @Override
        public @Nullable QueueWatcher watcher() {
            return watcher;
        }
    };
    private @Nullable QueueWatcher watcher;

    /** The queues by name, for finding those that a policy may match. Null until a policy first changes. */
    private @Nullable TreeMap<String, MessageQueue> sorted;

    Queues(VirtualHost vhost) {
        this.vhost = vhost;
    }

    public static boolean isForDirectReplies(String name) {
        return name.startsWith(DIRECT_REPLY_PREFIX);
    }

    /** In no order, and without the hidden queues that serve direct reply-to. */
    public List<MessageQueue> all() {
        return byName.values().stream()
                .filter(queue -> !isForDirectReplies(queue.name()))
                .toList();
    }

    /** Those of {@link #all} whose names begin with the prefix and pass the test. */
    List<MessageQueue> matching(String prefix, Predicate<String> test) {
        sorted = sorted == null ? new TreeMap<>(byName) : sorted;
        List<MessageQueue> found = new ArrayList<>();
        for (Map.Entry<String, MessageQueue> named : sorted.tailMap(prefix).entrySet()) {
            if (!named.getKey().startsWith(prefix)) {
                break;
            } else if (test.test(named.getKey()) && !isForDirectReplies(named.getKey())) {
                found.add(named.getValue());
            }
        }
        return found;
    }

    /** Sets the one watcher of all present and future queues. */
    public void watch(QueueWatcher chosen) {
        watcher = chosen;
    }

    public @Nullable MessageQueue find(String name) {
        return byName.get(name);
    }

    public @Nullable QueueOwner ownerOf(MessageQueue queue) {
        return owners.get(queue);
    }

    /** Returns the queue. Throws if it does not exist, or is another client's exclusive queue. */
    public MessageQueue get(String name, @Nullable QueueOwner asker) {
        MessageQueue queue = byName.get(name);
        if (queue == null) {
            throw vhost.queueResource(name).notFound();
        }
        if (queue.definition().exclusive() && owners.get(queue) != asker) {
            throw locked(name);
        }
        return queue;
    }

    /** Creates the queue, or checks that the one of that name is equivalent. An exclusive queue needs its client. */
    public MessageQueue declare(QueueDefinition given, @Nullable QueueOwner declarer) {
        QueueDefinition definition = withDefaults(given);
        Resource resource = vhost.queueResource(definition.name());
        if (byName.containsKey(definition.name())) {
            MessageQueue existing = get(definition.name(), declarer);
            if (existing.definition().exclusive() != definition.exclusive()) {
                throw locked(definition.name());
            }
            new RedeclarationCheck(resource).check(definition, existing.definition());
            existing.touch();
            return existing;
        }
        QueueRules.checkArguments(definition, resource);
        QueueRules.checkNew(definition, resource);
        if (!isForDirectReplies(definition.name())) {
            vhost.services.vhostLimits.checkQueues(vhost.name(), definition.name(), byName.size());
        }
        return create(definition, declarer);
    }

    public MessageQueue create(QueueDefinition definition, @Nullable QueueOwner declarer) {
        if (definition.exclusive() && declarer == null) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "only a connection can declare the exclusive " + vhost.queueResource(definition.name()));
        }
        SharedServices services = vhost.services;
        long bytes = Quota.bytesOf(definition);
        services.definitionQuota.check(
                bytes, ReplyCode.PRECONDITION_FAILED, () -> "declare " + vhost.queueResource(definition.name()));
        long id = definition.exclusive()
                ? services.store.nextId()
                : services.catalog.put(Kind.QUEUE, vhost.name(), definition.toTable());
        MessageQueue queue =
                requireNonNull(QueueType.of(definition)).create(id, definition, settingsFor(definition), host);
        services.definitionQuota.add(bytes);
        byName.put(definition.name().intern(), queue);
        if (sorted != null) {
            sorted.put(definition.name(), queue);
        }
        if (definition.exclusive() && declarer != null) {
            owners.put(queue, declarer);
            declarer.exclusiveQueues().add(queue);
        }
        return queue;
    }

    /** Changes the {@code x-expires} of a queue that is not exclusive, as an MQTT client does with its session's. */
    public void setExpiry(MessageQueue queue, long millis) {
        QueueDefinition old = queue.definition();
        QueueDefinition changed =
                old.withArguments(old.arguments().with(QueueArgument.EXPIRES.argument(), FieldValue.of(millis)));
        vhost.services.catalog.put(Kind.QUEUE, vhost.name(), changed.toTable());
        vhost.services.definitionQuota.add(Quota.bytesOf(changed) - Quota.bytesOf(old));
        queue.redefine(changed, settingsFor(changed));
    }

    /** Returns how many ready messages were deleted. */
    public int delete(MessageQueue queue, boolean ifUnused, boolean ifEmpty) {
        Resource resource = vhost.queueResource(queue.name());
        QueueCounts counts = queue.counts();
        if (queue.type() == QueueType.STREAM) {
            // RabbitMQ ignores both conditions.
            return remove(queue);
        }
        if (!queue.type().has(QueueType.Feature.CONDITIONAL_DELETE) && (ifUnused || ifEmpty)) {
            throw ReplyCode.NOT_IMPLEMENTED.because("cannot delete " + resource + ". queue.delete operations with "
                    + (ifUnused ? "if-unused" : "if-empty") + " flag set are not supported by "
                    + queue.type().label() + " queues");
        }
        if (ifEmpty && counts.ready() > 0) {
            throw ReplyCode.PRECONDITION_FAILED.because(resource + " not empty");
        }
        if (ifUnused && counts.consumers() > 0) {
            throw ReplyCode.PRECONDITION_FAILED.because(resource + " in use");
        }
        return remove(queue);
    }

    public int remove(MessageQueue queue) {
        if (!byName.remove(queue.name(), queue)) {
            return 0;
        }
        vhost.services.scheduler.spend(UNITS_PER_REMOVAL);
        if (sorted != null) {
            sorted.remove(queue.name());
        }
        QueueOwner owner = owners.remove(queue);
        if (owner != null) {
            owner.exclusiveQueues().remove(queue);
        }
        vhost.bindings().removeAll(vhost.router.bindingsToQueue(queue.name()));
        vhost.services.catalog.remove(
                Kind.QUEUE, vhost.name(), queue.definition().toTable());
        vhost.services.definitionQuota.remove(Quota.bytesOf(queue.definition()));
        return queue.delete();
    }

    QueueSettings settingsFor(QueueDefinition definition) {
        return QueueSettings.of(definition, vhost.policies());
    }

    /**
     * An exclusive queue is never durable. The virtual host's default queue type applies to durable queues that are not
     * auto-delete.
     */
    private QueueDefinition withDefaults(QueueDefinition queue) {
        if (queue.exclusive()) {
            return new QueueDefinition(queue.name(), false, true, queue.autoDelete(), queue.arguments());
        }
        String typeArgument = QueueArgument.QUEUE_TYPE.argument();
        MessageQueue existing = byName.get(queue.name());
        String type = new DefinitionFields(vhost.settings()).text(VirtualHost.DEFAULT_QUEUE_TYPE, "classic");
        boolean byDefault = !type.equals("classic")
                && queue.durable()
                && !queue.autoDelete()
                && queue.arguments().get(typeArgument) == null
                && (existing == null || existing.definition().type().equals(type));
        return byDefault
                ? QueueDefinition.durable(queue.name(), queue.arguments().with(typeArgument, FieldValue.of(type)))
                : queue;
    }

    private BrokerException locked(String name) {
        return ReplyCode.RESOURCE_LOCKED.because("cannot obtain exclusive access to locked " + vhost.queueResource(name)
                + ". It could be originally declared on another connection or the exclusive property value does not"
                + " match that of the original declaration.");
    }
}
