package mqsh.server.page;

import java.util.List;
import java.util.stream.Stream;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.routing.RoutingResult;
import mqsh.server.http.HttpPublishing;
import mqsh.topology.route.Explanation;
import mqsh.topology.route.RouteWords;
import mqsh.topology.route.Trace;

/** Sends the message of the page's form, and explains its route as {@code mqsh route} does. */
final class PageSending {
    private static final int MAX_QUEUES = 50;
    private static final int MAX_PATHS = 5;

    private PageSending() {}

    /** Explains the route without sending. */
    static FieldTable route(PageRequest request) {
        Message message = MessageForm.read(request.call().body());
        return request.asClient(client -> explain(request, client, message));
    }

    static FieldTable send(PageRequest request) {
        Message message = MessageForm.read(request.call().body());
        return request.asClient(client -> {
            // Explain first, because this message may be the one that fills a queue.
            FieldTable route = explain(request, client, message);
            PublishOutcome outcome =
                    HttpPublishing.publish(HttpPublishing.openSession(client), request.broker(), message);
            return route.with("refused", FieldValue.of(outcome == PublishOutcome.REFUSED));
        });
    }

    private static FieldTable explain(PageRequest request, Client client, Message message) {
        client.declarations().checkWritable(message.exchange());
        VirtualHost vhost = client.vhost();
        Envelope envelope = Envelope.of(message);
        RoutingResult route = vhost.enqueuer.existingRoute(envelope);
        List<String> full = route.queues().stream()
                .filter(name -> vhost.enqueuer.isFull(name, message.body().length))
                .toList();
        FieldTable.Builder answer = FieldTable.builder()
                .put("count", route.queues().size())
                .put("full", full.size())
                .put("delayed", !route.delayedAt().isEmpty());
        if (PageTopology.whyHidden(request, vhost) != null) {
            return answer.build();
        }
        Trace trace = Trace.of(PageTopology.of(vhost), envelope);
        List<FieldValue> queues = Stream.concat(
                        full.stream(), route.queues().stream().sorted())
                .distinct()
                .limit(MAX_QUEUES)
                .<FieldValue>map(name -> FieldTable.builder()
                        .put("name", name)
                        .put("full", full.contains(name))
                        .put("paths", paths(trace, name))
                        .build())
                .toList();
        Explanation explanation = Explanation.of(trace, null);
        List<FieldValue> misses = explanation.misses().stream()
                .<FieldValue>map(miss -> FieldTable.builder()
                        .put("path", RouteWords.path(trace, List.of(miss.hop())))
                        .put("reason", miss.why().reason())
                        .build())
                .toList();
        return answer.put("queues", new FieldValue.Array(queues))
                .put("dead_ends", FieldValue.ofTexts(trace.isUnroutable() ? explanation.deadEnds() : List.of()))
                .put("misses", new FieldValue.Array(misses))
                .build();
    }

    private static FieldValue paths(Trace trace, String queue) {
        return FieldValue.ofTexts(trace.pathsTo(queue).stream()
                .limit(MAX_PATHS)
                .map(path -> RouteWords.path(trace, path))
                .toList());
    }
}
