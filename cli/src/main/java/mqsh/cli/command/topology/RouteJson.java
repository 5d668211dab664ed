package mqsh.cli.command.topology;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import mqsh.cli.support.Json;
import mqsh.model.entity.Binding;
import mqsh.model.policy.QueueSettings;
import mqsh.topology.Topology;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.ForwardingEnd;
import mqsh.topology.forward.Forwardings;
import mqsh.topology.route.DeadLetter;
import mqsh.topology.route.Explanation;
import mqsh.topology.route.Hop;
import mqsh.topology.route.RouteWords;
import mqsh.topology.route.Trace;

/** The output of {@code route -o json}. */
final class RouteJson {
    private RouteJson() {}

    static ObjectNode of(Explanation explanation, Forwardings forwardings) {
        Trace trace = explanation.trace();
        ObjectNode json = outcome(trace).put("vhost", trace.topology().vhost());
        ArrayNode routes = json.putArray("routes");
        trace.possibleQueues().stream().sorted().forEach(queue -> routes.add(route(trace, queue)));
        ArrayNode onward = json.putArray("forwarded");
        for (Forwarding forwarding : forwardings.outOf(trace)) {
            ObjectNode row = onward.addObject()
                    .put("by", forwarding.kind().name().toLowerCase(Locale.ROOT))
                    .put("name", forwarding.name());
            row.set("from", place(forwarding.from()));
            row.set("to", place(forwarding.to()));
        }
        String asked = explanation.asked();
        if (asked != null) {
            boolean open =
                    trace.possibleQueues().contains(asked) || !trace.unknown().isEmpty();
            json.put("queue", asked)
                    .put("reached", trace.queues().contains(asked) ? Boolean.TRUE : open ? null : Boolean.FALSE);
        }
        ArrayNode misses = json.putArray("misses");
        explanation
                .misses()
                .forEach(miss -> misses.add(
                        hop(trace, miss.hop()).put("reason", miss.why().reason())));
        return json;
    }

    private static ObjectNode place(ForwardingEnd place) {
        return Json.object()
                .put("broker", place.isLocal() ? null : place.broker())
                .put("vhost", place.vhost())
                .put("type", place.kind())
                .put("name", place.name())
                .put("routing_key", place.key());
    }

    private static ObjectNode outcome(Trace trace) {
        ObjectNode json = Json.object()
                .put("exchange", trace.start())
                .put("routing_key", trace.envelope().message().routingKey());
        trace.queues().forEach(json.putArray("queues")::add);
        ArrayNode oneOf = json.putArray("one_of");
        trace.oneOf()
                .forEach((exchange, queues) -> queues.forEach(
                        oneOf.addObject().put("exchange", exchange).putArray("queues")::add));
        trace.unknown().forEach(json.putArray("unknown")::add);
        trace.missing().forEach(json.putArray("missing_exchanges")::add);
        return json;
    }

    private static ObjectNode route(Trace trace, String queue) {
        Topology topology = trace.topology();
        ObjectNode json = Json.object().put("queue", queue);
        ArrayNode paths = json.putArray("paths");
        for (List<Hop> path : trace.pathsTo(queue)) {
            ArrayNode hops = paths.addArray();
            path.forEach(hop -> hops.add(hop(trace, hop)));
        }
        RouteWords.policiesOf(topology, queue).forEach(json.putArray("policies")::add);
        long ttl = topology.settings(queue).messageTtlMillis();
        json.put("message_ttl", ttl == QueueSettings.UNLIMITED ? null : Long.valueOf(ttl));
        ArrayNode deaths = json.putArray("dead_letters");
        for (DeadLetter death : DeadLetter.of(topology, queue, trace.envelope())) {
            ObjectNode onward = outcome(death.onward());
            death.reasons().forEach(onward.putArray("reasons")::add);
            deaths.add(onward);
        }
        return json;
    }

    private static ObjectNode hop(Trace trace, Hop hop) {
        ObjectNode json = Json.object()
                .put("source", hop.from())
                .put("destination", hop.to())
                .put("destination_type", hop.toExchange() ? "exchange" : "queue");
        Binding binding = hop.binding();
        if (binding == null) {
            return json.put("via", "alternate").put("policy", RouteWords.alternatePolicy(trace.topology(), hop.from()));
        }
        String header = RouteWords.copyHeader(trace, hop);
        json.put("via", header == null ? "binding" : header).put("routing_key", binding.routingKey());
        return json.set("arguments", Json.tree(binding.arguments()));
    }
}
