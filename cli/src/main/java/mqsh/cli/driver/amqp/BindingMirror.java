package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.RefusedException;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policies;
import mqsh.routing.ExchangeType;
import org.jspecify.annotations.Nullable;

/**
 * Copies an exchange's bindings to a private queue, so that it gets exactly the messages that reach some real queue.
 * Alternate exchanges and mandatory returns therefore work as before. Each downstream exchange is mirrored by a private
 * exchange, since a message that reaches it may still be unroutable. The copies are updated when the real bindings
 * change.
 */
final class BindingMirror implements PrivateQueue.Feed {
    private static final String PREFIX = "mqsh.tap.";

    private final AmqpBroker broker;
    private final String tapped;
    private final Predicate<Message> wanted;
    private final Consumer<String> notices;
    private final String prefix = PREFIX + UUID.randomUUID() + ".";
    private final Map<String, String> standIns = new HashMap<>();
    private Set<Binding> bound = Set.of();
    private boolean connected;

    BindingMirror(AmqpBroker broker, String tapped, Predicate<Message> wanted, Consumer<String> notices) {
        this.broker = broker;
        this.tapped = tapped;
        this.wanted = wanted;
        this.notices = notices;
    }

    /**
     * Whether a new binding leaves the other bindings' messages alone. A hashing exchange, or one of an unknown type,
     * may divide the messages among its bindings.
     */
    static boolean copiesToEveryMatch(ExchangeDefinition exchange) {
        return ExchangeType.of(exchange)
                .filter(type -> type != ExchangeType.CONSISTENT_HASH)
                .isPresent();
    }

    @Override
    public void connect(PrivateQueue queue) {
        Survey survey = new Survey(broker.inspector(), queue);
        Set<Binding> copies = survey.copiesOf(tapped, tapped);
        if (survey.inspector.isUnavailable()) {
            if (connected) {
                return;
            }
            throw new RefusedException(
                    "tap cannot read the bindings of exchange '" + tapped + "': " + survey.inspector.obstacle());
        }
        copies.stream()
                .filter(copy -> !bound.contains(copy))
                .forEach(copy -> queue.declare(channel -> channel.bind(copy)));
        bound.stream()
                .filter(old -> !copies.contains(old))
                .forEach(old -> queue.declare(channel -> channel.unbind(old)));
        if (copies.isEmpty() && !connected) {
            notices.accept(
                    "exchange '" + tapped
                            + "' routes nowhere at present, and tap shows only what is routed. To see the rest too, add --trace");
        }
        bound = copies;
        connected = true;
    }

    @Override
    public @Nullable Delivery present(Delivery delivery) {
        return wanted.test(delivery.message()) ? delivery : null;
    }

    /** Deletes the private exchanges. They are auto-delete in case mqsh is killed, but that does not remove a cycle. */
    @Override
    public void disconnect() {
        standIns.values().forEach(name -> broker.connections().call(channel -> channel.exchangeDelete(name)));
    }

    /** One snapshot of the real bindings. */
    private final class Survey {
        final ApiInspector inspector;
        private final PrivateQueue queue;
        private final Set<String> visited = new HashSet<>(Set.of(tapped));
        private final Set<String> leadingToQueues = new HashSet<>();

        Survey(ApiInspector inspector, PrivateQueue queue) {
            this.inspector = inspector;
            this.queue = queue;
        }

        /** The bindings that make {@code source} route to the private queue whatever {@code real} routes to a real one. */
        Set<Binding> copiesOf(String real, String source) {
            Set<Binding> copies = new LinkedHashSet<>();
            for (Binding binding : realBindings(real)) {
                String destination = binding.toExchange() ? follow(binding.destination(), copies) : queue.queue;
                if (destination != null) {
                    copies.add(new Binding(
                            source,
                            destination,
                            !destination.equals(queue.queue),
                            binding.routingKey(),
                            binding.arguments()));
                }
            }
            return copies;
        }

        /** The destination that mirrors a downstream exchange: a private exchange, the private queue, or none. */
        private @Nullable String follow(String name, Set<Binding> copies) {
            if (!visited.add(name)) {
                return leadingToQueues.contains(name) ? standIns.getOrDefault(name, queue.queue) : null;
            }
            ExchangeDefinition exchange = inspector.exchange(name).orElse(null);
            if (exchange == null) {
                return null;
            }
            boolean catchesAll = !inspector
                    .policies()
                    .orElse(Policies.NONE)
                    .possibleAlternatesOf(exchange)
                    .isEmpty();
            if (catchesAll || !copiesToEveryMatch(exchange)) {
                return catchesAll || !realBindings(name).isEmpty() ? queue.queue : null;
            }
            String standIn = standIns.getOrDefault(name, prefix + UUID.randomUUID());
            Set<Binding> further = copiesOf(name, standIn);
            if (further.isEmpty()) {
                return null;
            }
            // Naming itself as the alternate keeps a policy from giving it a real one.
            queue.declare(channel -> channel.exchangeDeclare(new ExchangeDefinition(
                    standIn,
                    ExchangeType.of(exchange).orElseThrow().label(),
                    false,
                    true,
                    true,
                    FieldTable.builder()
                            .put(ExchangeDefinition.ALTERNATE_EXCHANGE, standIn)
                            .build())));
            standIns.put(name, standIn);
            leadingToQueues.add(name);
            copies.addAll(further);
            return standIn;
        }

        /** Leaves out the bindings of other taps, or two taps would keep copying each other's. */
        private List<Binding> realBindings(String exchange) {
            return inspector.bindingsFrom(exchange).orElse(List.of()).stream()
                    .filter(binding -> !binding.destination().equals(queue.queue)
                            && !binding.destination().startsWith(PREFIX))
                    .toList();
        }
    }
}
