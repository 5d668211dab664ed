package mqsh.server.web;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.routing.RoutingResult;
import org.jspecify.annotations.Nullable;

/** The latest messages that passed, until a page fetches them. It has no queue and no binding. */
final class PageTap implements Consumer<Envelope> {
    private static final int MAX_MESSAGES = 200;
    private static final int MAX_BYTES = 2 << 20;
    private static final int MAX_QUEUE_NAMES = 20;

    /** What passes an exchange with a key that matches, or is routed to a queue. With neither, all of it. */
    record Scope(
            VirtualHost vhost,
            @Nullable String exchange,
            String key,
            @Nullable String queue) {
        boolean isNamedExchange() {
            return exchange != null && !exchange.isEmpty();
        }
    }

    private record Passed(ShownMessage message, RoutingResult route, long atMillis) {}

    private final Scope scope;
    private final ArrayDeque<Passed> latest = new ArrayDeque<>();
    private long bytes;
    private long missed;

    PageTap(Scope scope) {
        this.scope = scope;
        if (scope.exchange() == null || !scope.isNamedExchange()) {
            scope.vhost().taps().addEverywhere(this);
        } else {
            scope.vhost().taps().add(scope.exchange(), scope.key().isEmpty() ? List.of() : List.of(scope.key()), this);
        }
    }

    /** The default exchange names a queue whether or not it exists. */
    static RoutingResult routeIn(VirtualHost vhost, Envelope envelope) {
        RoutingResult route = vhost.enqueuer.route(envelope.message().exchange(), envelope);
        return envelope.message().exchange().isEmpty()
                ? new RoutingResult(
                        route.queues().stream()
                                .filter(name -> vhost.queues().find(name) != null)
                                .toList(),
                        List.of())
                : route;
    }

    Scope scope() {
        return scope;
    }

    @Override
    public void accept(Envelope envelope) {
        Message message = envelope.message();
        RoutingResult route = routeIn(scope.vhost(), envelope);
        if ((scope.queue() != null && !route.queues().contains(scope.queue()))
                || ("".equals(scope.exchange()) && !message.exchange().isEmpty())) {
            return;
        }
        ShownMessage shown = ShownMessage.of(message);
        latest.add(new Passed(shown, route, scope.vhost().services.timers.wallMillis()));
        bytes += shown.weight();
        while (latest.size() > MAX_MESSAGES || bytes > MAX_BYTES) {
            bytes -= latest.remove().message().weight();
            missed++;
        }
    }

    /** {@code withRoutes}: whether each message names the queues that its bindings lead to. */
    FieldTable drain(Predicate<Message> readable, boolean withRoutes) {
        List<FieldValue> rows = new ArrayList<>();
        for (Passed passed : latest) {
            if (readable.test(passed.message().start())) {
                FieldTable.Builder row = passed.message().row().put("time", passed.atMillis());
                rows.add(row.put("route", withRoutes ? describe(passed.route()) : null)
                        .build());
            }
        }
        FieldTable answer = FieldTable.builder()
                .put("messages", new FieldValue.Array(rows))
                .put("missed", missed)
                .put("forbidden", latest.size() - rows.size())
                .build();
        latest.clear();
        bytes = 0;
        missed = 0;
        return answer;
    }

    void close() {
        scope.vhost().taps().remove(this);
    }

    private static FieldTable describe(RoutingResult route) {
        return FieldTable.builder()
                .put(
                        "queues",
                        FieldValue.ofTexts(
                                route.queues().stream().limit(MAX_QUEUE_NAMES).toList()))
                .put("count", route.queues().size())
                .put("delayed", !route.delayedAt().isEmpty())
                .build();
    }
}
