package mqsh.server.web;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.queue.MessageQueue;
import mqsh.queue.WaitingMessage;
import mqsh.server.http.HttpCall;
import mqsh.server.stomp.Listened;
import mqsh.server.stomp.Prefixes;

/** What the page shows of a queue or an exchange. Only {@link #take} changes anything. */
final class PageMessages {
    private static final int MAX_TAPS = 20;
    /** A browser lets a hidden page poll only once a minute. */
    private static final int TAP_IDLE_SECONDS = 90;
    /** One look reads no further once it has read this much; the next goes on. */
    private static final int ENOUGH_BYTES = 4 << 20;

    private record Page(String user, String session) {}

    private record Lease(PageTap tap, Future<?> expiry) {}

    private final Prefixes prefixes;
    /** The one that was polled longest ago is first. */
    private final Map<Page, Lease> taps = new LinkedHashMap<>();

    PageMessages(Prefixes prefixes) {
        this.prefixes = prefixes;
    }

    FieldTable look(HttpCall call, Client client) {
        Listened listened = listened(call, client);
        if (listened.isQueue()) {
            stop(call, client);
            return head(
                    queue(listened, client),
                    Set.copyOf(Arrays.asList(query(call, "known").split(","))));
        }
        listened.keys().forEach(key -> client.declarations().checkReadable(listened.exchange(), key));
        Page page = page(call, client);
        Lease old = taps.remove(page);
        boolean goesOn = old != null && old.tap().isFor(client.vhost(), listened);
        if (old != null) {
            old.expiry().cancel(false);
            if (!goesOn) {
                old.tap().close();
            }
        }
        if (taps.size() == MAX_TAPS) {
            end(taps.keySet().iterator().next());
        }
        PageTap tap = old != null && goesOn ? old.tap() : new PageTap(client.vhost(), listened);
        taps.put(
                page,
                new Lease(tap, call.link().channel().eventLoop().schedule(() -> end(page), TAP_IDLE_SECONDS, SECONDS)));
        return tap.drain().with("began", FieldValue.of(!goesOn));
    }

    /** Removes the one message that the page names. */
    FieldTable take(HttpCall call, Client client) {
        Listened listened = listened(call, client);
        String id = query(call, "id");
        if (!listened.isQueue() || !id.matches("[0-9]{1,18}")) {
            throw new InvalidValueException("taking needs a queue, and the id of one of its messages");
        }
        if (client.declarations().removable(queue(listened, client), "taking").take(Set.of(Long.valueOf(id))) == 0) {
            throw ReplyCode.NOT_FOUND.because("that message no longer waits in the queue, so nothing was taken");
        }
        return FieldTable.EMPTY;
    }

    FieldTable stop(HttpCall call, Client client) {
        end(page(call, client));
        return FieldTable.EMPTY;
    }

    private void end(Page page) {
        Lease lease = taps.remove(page);
        if (lease != null) {
            lease.expiry().cancel(false);
            lease.tap().close();
        }
    }

    /** Of a message that the page has already, only the id is given. */
    private static FieldTable head(MessageQueue queue, Set<String> known) {
        List<FieldValue> rows = new ArrayList<>();
        long bytes = 0;
        for (WaitingMessage waiting : queue.browse().limit(ShownMessage.MOST).toList()) {
            String id = Long.toString(waiting.id());
            if (known.contains(id)) {
                rows.add(FieldTable.builder().put("id", id).build());
            } else if (bytes < ENOUGH_BYTES) {
                ShownMessage message = ShownMessage.of(waiting.content().get());
                bytes += message.bytes();
                rows.add(message.row().put("id", id).build());
            }
        }
        return FieldTable.builder()
                .put("waiting", new FieldValue.Array(rows))
                .put("ready", queue.counts().ready())
                .put("consumers", queue.counts().consumers())
                .build();
    }

    private static MessageQueue queue(Listened listened, Client client) {
        return client.declarations().readableQueue(listened.keys().get(0));
    }

    private Listened listened(HttpCall call, Client client) {
        return Listened.of(query(call, "destination"), prefixes, client.user().name(), query(call, "session"));
    }

    private static Page page(HttpCall call, Client client) {
        return new Page(client.user().name(), query(call, "session"));
    }

    private static String query(HttpCall call, String name) {
        return requireNonNullElse(call.query(name), "");
    }
}
