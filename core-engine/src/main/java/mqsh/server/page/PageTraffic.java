package mqsh.server.page;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.server.management.Role;
import mqsh.server.page.PageTap.Scope;

/** One tap for each open page. A tap ends when its page stops polling, and shows only what its user may read. */
final class PageTraffic {
    private static final int MAX_TAPS = 20;
    /** A browser lets a hidden page poll only once a minute. */
    private static final int TAP_IDLE_SECONDS = 90;

    private record Viewer(String user, String session) {}

    private record OpenTap(PageTap tap, Future<?> expiry) {}

    /** In the order of their last polls, so that the first is the one to close when there are too many. */
    private final Map<Viewer, OpenTap> taps = new LinkedHashMap<>();

    DecodingThread.Response poll(PageRequest request) {
        return request.asClient(client -> {
            Scope scope = scope(request, client);
            Viewer viewer = viewer(request);
            OpenTap old = taps.get(viewer);
            boolean goesOn = old != null && old.tap().scope().equals(scope);
            if (old != null && goesOn) {
                taps.remove(viewer);
                old.expiry().cancel(false);
            } else {
                end(viewer);
            }
            if (taps.size() == MAX_TAPS) {
                end(taps.keySet().iterator().next());
            }
            PageTap tap = old != null && goesOn ? old.tap() : new PageTap(scope);
            Future<?> expiry =
                    request.call().ends().channel().eventLoop().schedule(() -> end(viewer), TAP_IDLE_SECONDS, SECONDS);
            taps.put(viewer, new OpenTap(tap, expiry));
            DecodingThread.Response drained =
                    tap.drain(message -> mayRead(client, scope, message), request.maySeeTopology());
            return reader -> drained.finish(reader).with("began", FieldValue.of(!goesOn));
        });
    }

    FieldTable stop(PageRequest request) {
        end(viewer(request));
        return FieldTable.EMPTY;
    }

    private void end(Viewer viewer) {
        OpenTap open = taps.remove(viewer);
        if (open != null) {
            open.expiry().cancel(false);
            open.tap().close();
        }
    }

    private static Scope scope(PageRequest request, Client client) {
        Scope scope = new Scope(
                client.vhost(),
                request.call().query("exchange"),
                request.text("key"),
                request.call().query("queue"));
        if (scope.isNamedExchange()) {
            client.declarations().checkReadable(request.text("exchange"), scope.key());
        }
        if (scope.queue() != null) {
            client.declarations().checkKnowable(scope.queue());
            if (client.vhost().queues().find(scope.queue()) == null) {
                throw client.vhost().queueResource(scope.queue()).notFound();
            }
        }
        return scope;
    }

    /** Whether the user could have received the message, by reading its queue or by binding to its exchange. */
    private static boolean mayRead(Client client, Scope scope, Message message) {
        String exchange = scope.exchange() == null ? message.exchange() : scope.exchange();
        try {
            if (scope.queue() != null || exchange.isEmpty()) {
                client.declarations().readableQueue(scope.queue() == null ? message.routingKey() : scope.queue());
            } else {
                client.declarations().checkReadable(exchange, message.routingKey());
            }
            return true;
        } catch (BrokerException refusal) {
            // The queue is missing or exclusive. An administrator could see the message by tracing.
            return refusal.code() != ReplyCode.ACCESS_REFUSED && Role.ADMINISTRATOR.isHeldBy(client.user());
        }
    }

    private static Viewer viewer(PageRequest request) {
        return new Viewer(request.user().name(), request.text("session"));
    }
}
