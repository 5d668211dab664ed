package mqsh.server.web;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import mqsh.broker.VirtualHost;
import mqsh.model.Binding;
import mqsh.model.Envelope;
import mqsh.model.ExchangeDefinition;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.routing.ExchangeType;
import mqsh.routing.Router;
import mqsh.server.stomp.Listened;

/** The latest messages that passed an exchange, until a page fetches them. It has no queue and no binding. */
final class PageTap implements Consumer<Envelope> {
    private static final String FILTER = "filter";

    private final VirtualHost vhost;
    private final Listened listened;
    /** A router of its own says which keys the page asked for. */
    private final Router keys = new Router();

    private final ArrayDeque<ShownMessage> latest = new ArrayDeque<>();
    private long missed;

    PageTap(VirtualHost vhost, Listened listened) {
        this.vhost = vhost;
        this.listened = listened;
        ExchangeType type =
                ExchangeType.of(vhost.exchanges().get(listened.exchange())).orElse(null);
        boolean byKey = ExchangeType.comparesKeys(type) && !listened.keys().equals(List.of(""));
        keys.addExchange(
                ExchangeDefinition.durable(FILTER, (type != null && byKey ? type : ExchangeType.FANOUT).label()));
        listened.keys().forEach(key -> keys.bind(Binding.toQueue(FILTER, FILTER, key)));
        vhost.taps().add(listened.exchange(), this);
    }

    boolean isFor(VirtualHost otherVhost, Listened other) {
        return vhost.equals(otherVhost) && listened.equals(other);
    }

    @Override
    public void accept(Envelope envelope) {
        if (!keys.route(FILTER, envelope, false).queues().isEmpty()) {
            latest.add(ShownMessage.of(envelope.message()));
            if (latest.size() > ShownMessage.MOST) {
                latest.remove();
                missed++;
            }
        }
    }

    FieldTable drain() {
        List<FieldValue> rows = latest.stream()
                .<FieldValue>map(message -> message.row().build())
                .toList();
        latest.clear();
        return FieldTable.builder()
                .put("passed", new FieldValue.Array(rows))
                .put("missed", missed)
                .build();
    }

    void close() {
        vhost.taps().remove(this);
    }
}
