package mqsh.server.page;

import java.util.ArrayDeque;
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

/** Keeps copies of the latest published messages until a page fetches them. It declares no queue and no binding. */
final class PageTap implements Consumer<Envelope> {
    private static final int MAX_MESSAGES = 200;
    private static final int MAX_BYTES = 2 << 20;
    /** Of a larger body, only the start is kept. */
    private static final int MAX_WHOLE_BODY_BYTES = 256 << 10;

    private static final int MAX_QUEUE_NAMES = 20;

    /** Selects the messages that enter an exchange with a matching key, or that are routed to a queue, or else all. */
    record Scope(
            VirtualHost vhost,
            @Nullable String exchange,
            String key,
            @Nullable String queue) {
        boolean isNamedExchange() {
            return exchange != null && !exchange.isEmpty();
        }
    }

    private record Passed(ShownMessage shown, RoutingResult route, long atMillis) {}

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

    Scope scope() {
        return scope;
    }

    @Override
    public void accept(Envelope envelope) {
        Message message = envelope.message();
        RoutingResult route = scope.vhost().enqueuer.existingRoute(envelope);
        if ((scope.queue() != null && !route.queues().contains(scope.queue()))
                || ("".equals(scope.exchange()) && !message.exchange().isEmpty())) {
            return;
        }
        ShownMessage shown = ShownMessage.of(message, MAX_WHOLE_BODY_BYTES, ShownMessage.START_LENGTH);
        latest.add(new Passed(shown, route, scope.vhost().services.timers.wallMillis()));
        bytes += shown.memoryBytes();
        while (latest.size() > MAX_MESSAGES || bytes > MAX_BYTES) {
            bytes -= latest.remove().shown().memoryBytes();
            missed++;
        }
    }

    /** Hands over the kept messages that are {@code readable}. {@code withRoutes} adds the queues that each one reached. */
    DecodingThread.Response drain(Predicate<Message> readable, boolean withRoutes) {
        List<Passed> allowed = latest.stream()
                .filter(passed -> readable.test(passed.shown().message()))
                .toList();
        FieldTable.Builder answer =
                FieldTable.builder().put("missed", missed).put("forbidden", latest.size() - allowed.size());
        latest.clear();
        bytes = 0;
        missed = 0;
        return reader -> {
            List<FieldValue> rows = allowed.stream()
                    .<FieldValue>map(passed -> passed.shown()
                            .row(reader)
                            .put("time", passed.atMillis())
                            .put("route", withRoutes ? describe(passed.route()) : null)
                            .build())
                    .toList();
            return answer.put("messages", new FieldValue.Array(rows)).build();
        };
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
