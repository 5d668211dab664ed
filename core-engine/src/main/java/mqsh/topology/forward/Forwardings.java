package mqsh.topology.forward;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.model.Definitions;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.routing.Router;
import mqsh.topology.Topology;
import mqsh.topology.route.Trace;

/** The shovels and federation links that begin or end in one virtual host, whichever virtual host defines them. */
public final class Forwardings {
    public static final Forwardings NONE = new Forwardings(Topology.empty(""), Map.of());

    private final Topology topology;
    private final Map<String, Topology> downstreams;
    private final Set<Forwarding> all = new LinkedHashSet<>();

    private Forwardings(Topology topology, Map<String, Topology> downstreams) {
        this.topology = topology;
        this.downstreams = downstreams;
    }

    /**
     * Finds the shovels and links of the topology's virtual host.
     *
     * @param own the addresses under which a URI means this broker
     * @param running those that a live broker reports, which its definitions may not show
     */
    public static Forwardings of(
            Topology topology, Definitions definitions, Set<String> own, List<Forwarding> running) {
        List<Item<Parameter>> parameters = definitions.items(Section.PARAMETERS);
        Set<String> federating = parameters.stream()
                .filter(item -> item.value().isUpstream())
                .map(Item::vhost)
                .collect(Collectors.toSet());
        Forwardings found = new Forwardings(
                topology, federating.isEmpty() ? Map.of() : Topology.byVhost(definitions.onlyVhosts(federating)));
        for (Item<Parameter> item : parameters) {
            if (item.value().isShovel() && item.value().value() instanceof FieldTable shovel) {
                found.add(Forwarding.ofShovel(item.value().name(), shovel, own));
            }
        }
        found.downstreams
                .values()
                .forEach(downstream ->
                        new FederatedEntities(downstream, parameters).links(own).forEach(found::add));
        running.forEach(found::add);
        topology.queueNames().forEach(found::addIfKeptByDownstream);
        return found;
    }

    private void add(Forwarding forwarding) {
        if (forwarding.from().isIn(topology.vhost()) || forwarding.to().isIn(topology.vhost())) {
            all.add(forwarding);
        }
    }

    /**
     * A downstream broker collects in a queue that it names {@code federation: UPSTREAM -> CLUSTER[:VHOST]:EXCHANGE}.
     */
    private void addIfKeptByDownstream(String queue) {
        if (!queue.startsWith("federation: ") || !queue.contains(" -> ")) {
            return;
        }
        for (Binding binding : topology.router().bindingsToQueue(queue)) {
            FieldTable marks =
                    requireNonNull(topology.exchange(binding.source())).arguments();
            String cluster = marks.text("x-downstream-name");
            if (cluster != null) {
                String vhost = requireNonNullElse(marks.text("x-downstream-vhost"), "/");
                String exchange = queue.replaceFirst(
                        "(?s)^.*? -> (" + Pattern.quote(cluster + ":") + ")?(" + Pattern.quote(vhost + ":") + ")?", "");
                add(new Forwarding(
                        Forwarding.Kind.FEDERATION,
                        "",
                        ForwardingEnd.local(topology.vhost()).queue(queue),
                        new ForwardingEnd(cluster, vhost, true, exchange, null)));
            }
        }
    }

    public Set<Forwarding> all() {
        return Collections.unmodifiableSet(all);
    }

    public List<Forwarding> outOfQueue(String queue) {
        ForwardingEnd place = ForwardingEnd.local(topology.vhost()).queue(queue);
        return all.stream()
                .filter(forwarding -> forwarding.from().equals(place))
                .toList();
    }

    /** The shovels and links that copy the message from an exchange on its route. */
    public List<Forwarding> outOfExchanges(Trace trace) {
        return all.stream()
                .filter(forwarding -> forwarding.from().isIn(topology.vhost())
                        && forwarding.from().isExchange()
                        && trace.exchanges().contains(forwarding.from().name())
                        && takes(forwarding, trace.envelope()))
                .toList();
    }

    /** All shovels and links that would forward the message. */
    public List<Forwarding> outOf(Trace trace) {
        return Stream.concat(
                        outOfExchanges(trace).stream(),
                        trace.possibleQueues().stream().sorted().flatMap(queue -> outOfQueue(queue).stream()))
                .toList();
    }

    /**
     * A shovel gets what matches its source key. A federation link gets what matches the downstream exchange's
     * bindings.
     */
    private boolean takes(Forwarding forwarding, Envelope envelope) {
        if (forwarding.kind() == Forwarding.Kind.FEDERATION) {
            Topology downstream = downstreams.get(forwarding.to().vhost());
            return downstream != null
                    && matches(
                            downstream.router(), String.valueOf(forwarding.to().name()), envelope);
        }
        ExchangeDefinition exchange =
                topology.exchange(String.valueOf(forwarding.from().name()));
        if (exchange == null || exchange.name().isEmpty()) {
            return false;
        }
        Router alone = new Router();
        try {
            alone.addExchange(exchange);
            alone.bind(new Binding(
                    exchange.name(),
                    "shovel",
                    false,
                    String.valueOf(forwarding.from().key()),
                    FieldTable.EMPTY));
        } catch (InvalidValueException refused) {
            return false;
        }
        return matches(alone, exchange.name(), envelope);
    }

    private static boolean matches(Router router, String exchange, Envelope envelope) {
        return router.steps(exchange, envelope, false).stream()
                .anyMatch(step -> step.binding() != null && step.source().equals(exchange));
    }
}
