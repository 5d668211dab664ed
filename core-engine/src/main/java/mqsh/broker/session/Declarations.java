package mqsh.broker.session;

import static mqsh.broker.access.Access.Right.CONFIGURE;
import static mqsh.broker.access.Access.Right.READ;
import static mqsh.broker.access.Access.Right.WRITE;

import mqsh.broker.access.Access;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.GeneratedNames;
import mqsh.broker.vhost.Bindings;
import mqsh.broker.vhost.Exchanges;
import mqsh.broker.vhost.Queues;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueType;
import mqsh.queue.WorkQueue;

/** A client's changes to its virtual host, each checked against the permissions that RabbitMQ asks for. */
public final class Declarations {
    private final Client client;
    private final Access access;
    private final VirtualHost vhost;

    Declarations(Client client) {
        this.client = client;
        this.access = client.access;
        this.vhost = client.vhost();
    }

    /** An empty name asks the broker for one. */
    public MessageQueue declareQueue(QueueDefinition given) {
        if (given.name().startsWith("amq.")) {
            throw vhost.queueResource(given.name()).reserved();
        }
        QueueType type = QueueType.of(given);
        if (given.name().isEmpty() && type != null && !type.has(QueueType.Feature.TEMPORARY)) {
            throw ReplyCode.PRECONDITION_FAILED.because(type.label() + " queues cannot be server-named");
        }
        QueueDefinition queue = given.name().isEmpty() ? given.withName(GeneratedNames.unique("amq.gen-")) : given;
        access.checkQueue(CONFIGURE, queue.name());
        String deadLetterExchange = queue.arguments().text(QueueArgument.DEAD_LETTER_EXCHANGE.argument());
        if (deadLetterExchange != null && vhost.queues().find(queue.name()) == null) {
            access.checkQueue(READ, queue.name());
            access.checkExchange(WRITE, deadLetterExchange);
        }
        MessageQueue declared = vhost.queues().declare(queue, client);
        if (declared.definition().durable()) {
            awaitStored(Kind.QUEUE, queue.toTable());
        }
        return declared;
    }

    /** A passive declaration. It counts as use of a queue that expires. */
    public MessageQueue inspectQueue(String name) {
        MessageQueue replies = Queues.isForDirectReplies(name) ? vhost.queues().find(name) : null;
        MessageQueue queue = replies != null ? replies : vhost.queues().get(name, client);
        queue.touch();
        return queue;
    }

    /** Returns how many ready messages were deleted. Deleting a queue that does not exist succeeds. */
    public int deleteQueue(String name, boolean ifUnused, boolean ifEmpty) {
        access.checkQueue(CONFIGURE, name);
        Queues queues = vhost.queues();
        if (queues.find(name) == null) {
            return 0;
        }
        MessageQueue queue = queues.get(name, client);
        int dropped = queues.delete(queue, ifUnused, ifEmpty);
        awaitRemoved(queue.definition().durable());
        return dropped;
    }

    public int purgeQueue(String name) {
        client.purgeMark = client.services.scheduler.longWork().mark();
        return removable(readableQueue(name), "queue.purge").purge();
    }

    /** Returns the queue as one that messages can be removed from, or refuses the operation on a stream. */
    public WorkQueue removable(MessageQueue queue, String operation) {
        if (queue instanceof WorkQueue work) {
            return work;
        }
        throw ReplyCode.NOT_IMPLEMENTED.because(
                operation + " not supported by stream queues " + vhost.queueResource(queue.name()));
    }

    public MessageQueue readableQueue(String name) {
        access.checkQueue(READ, name);
        return vhost.queues().get(name, client);
    }

    /** Refuses unless this user could bind to the exchange with this key. */
    public void checkReadable(String exchange, String key) {
        access.checkExchange(READ, inspectExchange(exchange).name());
        client.checkTopic(READ, exchange, key);
    }

    /** Refuses unless this user could publish to the exchange. */
    public void checkWritable(String exchange) {
        checkWritable(client, exchange);
    }

    static void checkWritable(Client client, String exchange) {
        client.access.checkExchange(WRITE, exchange);
        if (client.vhost().exchanges().get(exchange).internal()) {
            throw ReplyCode.ACCESS_REFUSED.because(
                    "cannot publish to internal " + client.vhost().exchangeResource(exchange));
        }
    }

    /** Refuses unless this user has some right to a queue of this name. */
    public void checkKnowable(String queue) {
        if (!access.allows(READ, queue) && !access.allows(WRITE, queue)) {
            access.checkQueue(CONFIGURE, queue);
        }
    }

    public void declareExchange(ExchangeDefinition exchange) {
        access.checkExchange(CONFIGURE, exchange.name());
        String alternate = exchange.arguments().text(ExchangeDefinition.ALTERNATE_EXCHANGE);
        if (alternate != null && vhost.exchanges().find(exchange.name()) == null) {
            access.checkExchange(READ, exchange.name());
            access.checkExchange(WRITE, alternate);
        }
        vhost.exchanges().declare(exchange);
        if (exchange.durable()) {
            awaitStored(Kind.EXCHANGE, exchange.toTable());
        }
    }

    /** A passive declaration. */
    public ExchangeDefinition inspectExchange(String name) {
        Exchanges.refuseDefault(name);
        return vhost.exchanges().get(name);
    }

    public void deleteExchange(String name, boolean ifUnused) {
        access.checkExchange(CONFIGURE, name);
        ExchangeDefinition exchange = vhost.exchanges().find(name);
        vhost.exchanges().delete(name, ifUnused);
        awaitRemoved(exchange != null && exchange.durable());
    }

    public void bind(Binding binding) {
        checkBindable(binding);
        vhost.bindings().add(binding);
        if (vhost.bindings().isDurable(binding)) {
            awaitStored(Kind.BINDING, binding.toTable());
        }
    }

    /** Returns whether the binding existed. */
    public boolean unbind(Binding binding) {
        checkBindable(binding);
        boolean durable = vhost.bindings().isDurable(binding);
        boolean removed = vhost.bindings().remove(binding);
        awaitRemoved(removed && durable);
        return removed;
    }

    private void awaitStored(Kind kind, FieldTable definition) {
        client.declarationSyncPoint = Math.max(
                client.declarationSyncPoint, client.services.catalog.syncPointOf(kind, vhost.name(), definition));
    }

    private void awaitRemoved(boolean durable) {
        if (durable) {
            client.declarationSyncPoint = client.services.store.syncPoint();
        }
    }

    /** Refuses unless this user may add or remove the binding. */
    public void checkBindable(Binding binding) {
        if (binding.toExchange()) {
            access.checkExchange(WRITE, binding.destination());
        } else {
            access.checkQueue(WRITE, binding.destination());
        }
        Bindings.refuseDefaultExchange(binding);
        access.checkExchange(READ, binding.source());
        client.checkTopic(READ, binding.source(), binding.routingKey());
        if (!binding.toExchange() && vhost.bindings().hasBothEnds(binding)) {
            vhost.queues().get(binding.destination(), client);
        }
    }
}
