package mqsh.topology.route;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.routing.ExchangeType;
import mqsh.routing.Mismatch;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/** Puts the steps of a route into words, and names the CC or BCC header or the policy that caused a step. */
public final class RouteWords {
    private RouteWords() {}

    /** Such as {@code orders --[order.*]--> audit --[alternate]--> rest --> everything}. */
    public static String path(Trace trace, List<Hop> hops) {
        StringBuilder text =
                new StringBuilder(TopologyPhrases.exchangeName(hops.get(0).from()));
        for (Hop hop : hops) {
            String label = label(trace, hop);
            text.append(label.isEmpty() ? " --> " : " --[" + label + "]--> ")
                    .append(hop.toExchange() ? TopologyPhrases.exchangeName(hop.to()) : hop.to());
        }
        return text.toString();
    }

    /** The header, {@code CC} or {@code BCC}, without which the message would not have taken this step. */
    public static @Nullable String copyHeader(Trace trace, Hop hop) {
        Envelope envelope = trace.envelope();
        ExchangeType type = trace.topology().typeOf(hop.from());
        Binding binding = hop.binding();
        if (envelope.extraKeys().isEmpty()
                || binding == null
                || type == null
                || !ExchangeType.comparesKeys(type)
                || !trace.hopsFrom(hop.from()).contains(hop)
                || fits(type, binding, new Envelope(envelope.message(), List.of()))) {
            return null;
        }
        List<String> open = envelope.message().properties().keysIn(Envelope.CC);
        return fits(type, binding, new Envelope(envelope.message(), open)) ? Envelope.CC : Envelope.BCC;
    }

    /** The policy that sets the exchange's alternate exchange, or null if an argument sets it. */
    public static @Nullable String alternatePolicy(Topology topology, String exchange) {
        ExchangeDefinition definition = topology.exchange(exchange);
        return definition == null || definition.arguments().text(ExchangeDefinition.ALTERNATE_EXCHANGE) != null
                ? null
                : nameOf(topology.policies().policyFor(definition));
    }

    /** The policy that sets the queue's dead-letter exchange, or null if an argument sets it. */
    public static @Nullable String deadLetterPolicy(Topology topology, String queue) {
        QueueDefinition definition = topology.queue(queue);
        return definition == null || definition.arguments().text(QueueArgument.DEAD_LETTER_EXCHANGE.argument()) != null
                ? null
                : nameOf(topology.policies().policyFor(definition));
    }

    /** The queue's policy and its operator policy, as far as it has them. */
    public static List<String> policiesOf(Topology topology, String queue) {
        QueueDefinition definition = Objects.requireNonNull(topology.queue(queue));
        return Stream.of(
                        topology.policies().policyFor(definition),
                        topology.policies().operatorPolicyFor(definition))
                .filter(Objects::nonNull)
                .map(Policy::name)
                .toList();
    }

    private static String label(Trace trace, Hop hop) {
        Binding binding = hop.binding();
        if (binding == null) {
            String policy = alternatePolicy(trace.topology(), hop.from());
            return policy == null ? "alternate exchange" : "alternate exchange, by policy '" + policy + "'";
        }
        String header = copyHeader(trace, hop);
        return TopologyPhrases.condition(binding, trace.topology().typeOf(hop.from()))
                + (header == null ? "" : ", by " + header);
    }

    private static boolean fits(ExchangeType type, Binding binding, Envelope envelope) {
        return Mismatch.of(type, binding, envelope).distance() == 0;
    }

    private static @Nullable String nameOf(@Nullable Policy policy) {
        return policy == null ? null : policy.name();
    }
}
