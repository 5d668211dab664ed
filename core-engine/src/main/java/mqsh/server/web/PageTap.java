package mqsh.server.web;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.server.stomp.Listened;

/** The latest messages that passed an exchange, until a page fetches them. It has no queue and no binding. */
final class PageTap implements Consumer<Envelope> {
    private final VirtualHost vhost;
    private final Listened listened;
    private final ArrayDeque<ShownMessage> latest = new ArrayDeque<>();
    private long missed;

    PageTap(VirtualHost vhost, Listened listened) {
        this.vhost = vhost;
        this.listened = listened;
        vhost.taps().add(listened.exchange(), listened.keys().equals(List.of("")) ? List.of() : listened.keys(), this);
    }

    boolean isFor(VirtualHost otherVhost, Listened other) {
        return vhost.equals(otherVhost) && listened.equals(other);
    }

    @Override
    public void accept(Envelope envelope) {
        latest.add(ShownMessage.of(envelope.message()));
        if (latest.size() > ShownMessage.MOST) {
            latest.remove();
            missed++;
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
