package mqsh.cli.command.forwarding;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.topology.LiveDefinitions;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.support.Suggestions;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.routing.ExchangeType;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.route.Trace;

/**
 * Checks the ends of a new shovel that are on this broker. RabbitMQ would not report two mistakes: a shovel declares a
 * queue that is missing, and it acknowledges a message that its destination exchange routes nowhere.
 */
record ShovelEnds(Invocation invocation, Forwarding shovel, boolean createsQueues) {
    /** Each risk completes a sentence that begins with the shovel's name. An end that does not exist is an error. */
    List<String> risks() {
        List<String> risks = new ArrayList<>();
        ForwardingEnd from = shovel.from();
        topologyAt(from)
                .map(topology -> from.isExchange() ? null : topology.queue(nameOf(from)))
                .filter(QueueDefinition::autoDelete)
                .ifPresent(queue ->
                        risks.add("reads an auto-delete queue, which goes with its messages when the shovel stops"));
        Optional<Topology> there = topologyAt(shovel.to());
        Optional<String> risk = there.flatMap(topology ->
                shovel.to().isExchange() ? riskAtExchange(topology) : riskAtQueue(topology, nameOf(shovel.to())));
        risk.ifPresent(risks::add);
        if (shovel.to().isExchange()
                && risk.isEmpty()
                && (there.isEmpty() || shovel.to().key() == null)) {
            invocation
                    .notices()
                    .warn("a shovel drops each message that " + TopologyPhrases.exchange(nameOf(shovel.to()))
                            + " routes to no queue");
        }
        return risks;
    }

    private static String nameOf(ForwardingEnd place) {
        return String.valueOf(place.name());
    }

    private Optional<Topology> topologyAt(ForwardingEnd place) {
        if (!place.isLocal()) {
            return Optional.empty();
        }
        ManagementApi api = invocation.management().in(place.vhost());
        api.requireOpenVhost();
        Topology topology = new LiveDefinitions(api).topology();
        String where = "in virtual host '" + place.vhost() + "'";
        if (place.isExchange() && topology.exchange(nameOf(place)) == null) {
            throw Suggestions.missing("exchange", nameOf(place), where, topology.exchangeNames());
        }
        if (!place.isExchange() && topology.queue(nameOf(place)) == null && !createsQueues) {
            throw Suggestions.missing("queue", nameOf(place), where, topology.queueNames())
                    .and("To have the shovel declare it, add --create");
        }
        return Optional.of(topology);
    }

    private static Optional<String> riskAtQueue(Topology topology, String queue) {
        if (topology.queue(queue) == null) {
            return Optional.empty();
        }
        QueueSettings settings = topology.settings(queue);
        boolean limited =
                settings.maxLength() != QueueSettings.UNLIMITED || settings.maxLengthBytes() != QueueSettings.UNLIMITED;
        return limited && settings.dropsHead() && !topology.isStream(queue)
                ? Optional.of("feeds queue '" + queue + "', which drops its oldest messages when it is full")
                : Optional.empty();
    }

    private Optional<String> riskAtExchange(Topology topology) {
        ForwardingEnd to = shovel.to();
        String exchange = nameOf(to);
        String key = to.key();
        // Without a fixed key, or on a headers exchange, the route depends on each message.
        if (key == null || topology.typeOf(exchange) == ExchangeType.HEADERS) {
            boolean deadEnd = !exchange.isEmpty()
                    && topology.router().bindingsFrom(exchange).isEmpty()
                    && topology.alternateOf(exchange) == null;
            if (deadEnd || topology.typeOf(exchange) != ExchangeType.FANOUT) {
                return deadEnd
                        ? Optional.of("would drop every message, as " + TopologyPhrases.exchange(exchange)
                                + " has no bindings")
                        : Optional.empty();
            }
        }
        Trace trace = Trace.of(topology, Envelope.of(Message.ofText(exchange, requireNonNullElse(key, ""), "")));
        if (trace.isUnroutable()) {
            return Optional.of("would drop every message, as " + to.seenFrom(to.vhost()) + " reaches no queue");
        }
        if (shovel.from().isIn(to.vhost())
                && !shovel.from().isExchange()
                && trace.possibleQueues().contains(shovel.from().name())) {
            return Optional.of("sends each message back to its own source, without end");
        }
        return trace.possibleQueues().stream()
                .flatMap(queue -> riskAtQueue(topology, queue).stream())
                .findFirst();
    }
}
