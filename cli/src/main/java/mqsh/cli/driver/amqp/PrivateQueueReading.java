package mqsh.cli.driver.amqp;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Requesting;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Tapping;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Words;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policies;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/** Reading through a private queue: subscriptions to exchanges and topics, taps, and the answers to requests. */
record PrivateQueueReading(AmqpBroker broker) implements Tapping, Requesting {
    Source subscribe(ReadRequest request) {
        AmqpRoute route = AmqpRoute.of(request.from());
        if (route.isQueue()) {
            throw broker.cannot("bind to the default exchange. Name the queue itself, or use tap '' --trace");
        }
        broker.requireExchange(route.exchange());
        ApiInspector inspector = broker.inspector();
        ExchangeDefinition exchange = inspector.exchange(route.exchange()).orElse(null);
        if (!request.force()) {
            checkBindingIsHarmless(route.exchange(), exchange, inspector);
        }
        boolean direct = exchange != null && exchange.type().equals("direct");
        if (direct && route.key().isEmpty()) {
            request.notices()
                    .accept(
                            "'" + route.exchange()
                                    + "' is a direct exchange, so without -k only the empty key is heard. To see all its traffic, use tap");
        }
        return bound(request, route.exchange(), route.key().isEmpty() && !direct ? "#" : route.key());
    }

    private Source bound(ReadRequest request, String exchange, String key) {
        AtomicBoolean bound = new AtomicBoolean();
        return PrivateQueue.open(broker, request, queue -> {
            if (!bound.getAndSet(true)) {
                queue.declare(channel -> channel.queueBind(queue.queue, exchange, key));
            }
        });
    }

    private static void checkBindingIsHarmless(
            String name, @Nullable ExchangeDefinition exchange, ApiInspector inspector) {
        Policies policies = inspector.policies().orElse(null);
        if (exchange == null || policies == null) {
            // The built-in exchanges have known types and are never auto-deleted, and topics must work without the API.
            if (name.startsWith("amq.")) {
                return;
            }
            throw new RefusedException(
                            "a new binding can take messages from other queues, and mqsh cannot tell whether it would on exchange '"
                                    + name + "': " + inspector.obstacle())
                    .and("If it has no alternate exchange and is neither auto-delete nor consistent-hash, add --force");
        }
        String harm = null;
        if (!policies.possibleAlternatesOf(exchange).isEmpty()) {
            harm = "would take messages from its alternate exchange '"
                    + policies.possibleAlternatesOf(exchange).get(0) + "'. Use tap";
        } else if (!BindingMirror.copiesToEveryMatch(exchange)) {
            harm = "of type " + exchange.type()
                    + " could take a share of the messages from its real queues. Use tap --trace";
        } else if (exchange.autoDelete()
                && inspector.bindingsFrom(name).orElse(List.of()).isEmpty()) {
            harm = "would be its only one, and removing it afterwards deletes an auto-delete exchange. Use tap --trace";
        }
        if (harm != null) {
            throw new RefusedException("a new binding on exchange '" + name + "' " + harm + ", or add --force");
        }
    }

    @Override
    public Source tap(ReadRequest request, boolean trace) {
        AmqpRoute route = AmqpRoute.of(request.from());
        broker.requireExchange(route.exchange());
        Predicate<Message> wanted = matching(route.key());
        if (trace) {
            return PrivateQueue.open(broker, request, new Firehose(broker.api(), route.exchange(), wanted));
        }
        if (route.isQueue()) {
            throw broker.cannot("bind to the default exchange. Add --trace");
        }
        ApiInspector inspector = broker.inspector();
        ExchangeDefinition exchange = inspector
                .exchange(route.exchange())
                .orElseThrow(() -> new RefusedException("tap copies the bindings of exchange '" + route.exchange()
                                + "', and cannot read them: " + inspector.obstacle())
                        .and("Or add a binding of your own: subscribe -e " + Words.shellWord(route.exchange())
                                + " --force"));
        if (!BindingMirror.copiesToEveryMatch(exchange)) {
            throw new RefusedException("a binding on exchange '" + exchange.name() + "' of type " + exchange.type()
                    + " could take a share of the messages from its real queues. Add --trace");
        }
        return PrivateQueue.open(
                broker, request, new BindingMirror(broker, exchange.name(), wanted, request.notices()));
    }

    /** Whether a message's key matches a topic pattern, by the same router that delivers. */
    private static Predicate<Message> matching(String pattern) {
        if (pattern.isEmpty()) {
            return message -> true;
        }
        Router router = new Router();
        router.bind(Binding.toQueue(ExchangeDefinition.AMQ_TOPIC, "wanted", pattern));
        return message -> !router.route(
                        Envelope.of(message.withAddress(ExchangeDefinition.AMQ_TOPIC, message.routingKey())))
                .isEmpty();
    }

    @Override
    public Replies listenForReplies(ReadRequest request, @Nullable Destination replyTo) {
        if (replyTo == null) {
            PrivateQueue queue = PrivateQueue.open(broker, request, unbound -> {});
            return new Replies(queue.queue, true, queue);
        }
        Source source = broker.read(request.withFrom(replyTo).withMode(ReadRequest.Mode.TAKE_MATCHING));
        return new Replies(
                replyTo instanceof Destination.Topic ? "/topic/" + replyTo.name() : replyTo.name(), true, source);
    }

    @Override
    public Optional<Destination> replyDestination(Delivery request) {
        return Optional.ofNullable(request.message().properties().text(Property.REPLY_TO))
                .filter(address -> !address.isEmpty())
                .map(address -> address.matches("/(?!(queue|topic)/$).+")
                        ? Destination.parse(address)
                        : new Destination.Queue(address));
    }
}
