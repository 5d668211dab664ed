package mqsh.topology;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import mqsh.routing.ExchangeType;
import mqsh.routing.Router;
import org.jspecify.annotations.Nullable;

/**
 * One virtual host as a broker would hold it after an import. Of two queues or exchanges with one name the first
 * counts, of two policies the last, and a binding that a broker would refuse or drop is set aside with the reason.
 */
public final class Topology {
    /** RabbitMQ makes these when they are switched on, and leaves them out of its exports. */
    public static final Set<String> ON_DEMAND = Set.of("amq.rabbitmq.log", "amq.rabbitmq.event");

    private final String vhost;
    private final Router router = new Router();
    private final Map<String, QueueDefinition> queues = new LinkedHashMap<>();
    private final Map<String, QueueSettings> settings = new HashMap<>();
    private final Map<String, ExchangeType> types = new HashMap<>();
    private final Map<Binding, String> dropped = new LinkedHashMap<>();
    private final Map<String, Policy> userPolicies = new HashMap<>();
    private final Map<String, Policy> operatorPolicies = new HashMap<>();
    private Policies policies = Policies.NONE;

    private Topology(String vhost) {
        this.vhost = vhost;
    }

    /** Holds only the built-in exchanges if the definitions have nothing in that virtual host. */
    public static Topology of(Definitions definitions, String vhost) {
        Topology topology = byVhost(definitions.onlyVhosts(Set.of(vhost))).get(vhost);
        return topology == null ? empty(vhost) : topology;
    }

    public static Topology empty(String vhost) {
        return new Topology(vhost);
    }

    /** Entries that name no virtual host are left out: see {@link Definitions#withDefaultVhost}. */
    public static SortedMap<String, Topology> byVhost(Definitions definitions) {
        SortedMap<String, Topology> all = new TreeMap<>();
        definitions.vhostNames().forEach(vhost -> all.put(vhost, new Topology(vhost)));
        QueueTypes defaults = QueueTypes.of(definitions);
        load(all, definitions.items(Section.POLICIES), (into, item) -> put(into.userPolicies, item.value()));
        load(
                all,
                definitions.items(Section.OPERATOR_POLICIES),
                (into, item) -> put(into.operatorPolicies, item.value()));
        all.values().forEach(topology -> topology.compilePolicies(definitions.version()));
        load(all, definitions.items(Section.EXCHANGES), (into, item) -> into.declare(item.value()));
        load(
                all,
                definitions.items(Section.QUEUES),
                (into, item) -> into.queues.putIfAbsent(item.value().name(), defaults.resolve(item)));
        load(all, definitions.items(Section.BINDINGS), (into, item) -> into.bind(item.value()));
        return all;
    }

    public String vhost() {
        return vhost;
    }

    /** Callers must not change it. */
    public Router router() {
        return router;
    }

    public Policies policies() {
        return policies;
    }

    public Set<String> queueNames() {
        return Collections.unmodifiableSet(queues.keySet());
    }

    public List<String> exchangeNames() {
        return router.exchanges().stream()
                .map(ExchangeDefinition::name)
                .sorted()
                .toList();
    }

    public @Nullable QueueDefinition queue(String name) {
        return queues.get(name);
    }

    public @Nullable ExchangeDefinition exchange(String name) {
        return router.exchange(name);
    }

    /** How the exchange matches; null if it is missing or the router does not know its type. */
    public @Nullable ExchangeType typeOf(String exchange) {
        return types.computeIfAbsent(exchange, name -> {
            ExchangeDefinition definition = exchange(name);
            return definition == null ? null : ExchangeType.of(definition).orElse(null);
        });
    }

    public @Nullable String alternateOf(String exchange) {
        ExchangeDefinition definition = exchange(exchange);
        return definition == null ? null : policies.alternateOf(definition);
    }

    /** The exchanges that this one can pass a message to directly. */
    public List<String> exchangesAfter(String exchange) {
        return Stream.concat(
                        router.bindingsFrom(exchange).stream()
                                .filter(Binding::toExchange)
                                .map(Binding::destination),
                        Stream.ofNullable(alternateOf(exchange)))
                .toList();
    }

    /** The settings on the RabbitMQ version that the definitions name. The queue must exist. */
    public QueueSettings settings(String queue) {
        return settings.computeIfAbsent(
                queue, name -> QueueSettings.of(Objects.requireNonNull(queues.get(name)), policies));
    }

    /** Whether a broker may give the queue other settings than {@link #settings}, as when policies tie. */
    public boolean areSettingsInDoubt(String queue) {
        return QueueSettings.candidates(
                                Objects.requireNonNull(queues.get(queue)),
                                policies,
                                policies.version().toString())
                        .size()
                > 1;
    }

    public boolean isStream(String queue) {
        QueueDefinition definition = queues.get(queue);
        return definition != null && definition.isStream();
    }

    /** The bindings that are declared but route nothing, each with the reason. */
    public Map<Binding, String> droppedBindings() {
        return Collections.unmodifiableMap(dropped);
    }

    public boolean hasDestination(Binding binding) {
        return binding.toExchange()
                ? exchange(binding.destination()) != null
                : queues.containsKey(binding.destination());
    }

    private static <T> void load(Map<String, Topology> all, List<Item<T>> items, BiConsumer<Topology, Item<T>> add) {
        for (Item<T> item : items) {
            Topology topology = all.get(item.vhost());
            if (topology != null) {
                add.accept(topology, item);
            }
        }
    }

    private static void put(Map<String, Policy> byName, Policy policy) {
        byName.put(policy.name(), policy);
    }

    private void compilePolicies(RabbitMqVersion version) {
        policies = new Policies(userPolicies.values(), operatorPolicies.values()).on(version);
        router.setPolicies(policies);
    }

    private void declare(ExchangeDefinition exchange) {
        try {
            // A federation link's own exchange passes on every message that has not been federated too often.
            router.addExchange(
                    exchange.type().equals("x-federation-upstream")
                            ? new ExchangeDefinition(
                                    exchange.name(),
                                    "fanout",
                                    exchange.durable(),
                                    exchange.autoDelete(),
                                    exchange.internal(),
                                    exchange.arguments())
                            : exchange);
        } catch (InvalidValueException refusedArguments) {
            router.addExchange(new ExchangeDefinition(
                    exchange.name(),
                    exchange.type(),
                    exchange.durable(),
                    exchange.autoDelete(),
                    exchange.internal(),
                    FieldTable.EMPTY));
        }
    }

    private void bind(Binding binding) {
        if (ON_DEMAND.contains(binding.source())) {
            router.addExchange(new ExchangeDefinition(binding.source(), "topic", true, false, true, FieldTable.EMPTY));
        }
        if (binding.source().isEmpty()
                || (binding.toExchange() && binding.destination().isEmpty())) {
            if (!SampleMessage.isImplicit(binding)) {
                dropped.put(binding, "the default exchange takes no bindings");
            }
        } else if (exchange(binding.source()) == null) {
            dropped.put(binding, "there is no exchange '" + binding.source() + "'");
        } else if (!hasDestination(binding)) {
            dropped.put(binding, "there is no " + binding.destinationType() + " '" + binding.destination() + "'");
        } else {
            try {
                router.bind(binding);
            } catch (InvalidValueException refused) {
                dropped.put(binding, refused.getMessage());
            }
        }
    }
}
