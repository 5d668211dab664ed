package mqsh.broker.session;

import java.util.List;
import mqsh.broker.service.GeneratedNames;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;

/** While a virtual host is traced, copies each publish and delivery to {@code amq.rabbitmq.trace}. */
final class FirehoseTracer {
    private static final String EXCHANGE = "amq.rabbitmq.trace";

    private final VirtualHost vhost;

    FirehoseTracer(VirtualHost vhost) {
        this.vhost = vhost;
    }

    void published(ClientSession session, Envelope envelope, List<String> queues) {
        if (vhost.isTraced()) {
            List<String> existing = queues.stream()
                    .filter(queue -> vhost.queues().find(queue) != null)
                    .toList();
            trace(
                    "publish",
                    envelope.message().exchange(),
                    session,
                    envelope,
                    "routed_queues",
                    FieldValue.ofTexts(existing));
        }
    }

    void delivered(ClientSession session, String queue, Message message, boolean again) {
        if (vhost.isTraced() && !message.exchange().equals(EXCHANGE)) {
            FieldValue redelivered = new FieldValue.Integral(FieldType.INT, again ? 1 : 0);
            trace("deliver", queue, session, new Envelope(message, List.of()), "redelivered", redelivered);
        }
    }

    private void trace(
            String event, String name, ClientSession session, Envelope envelope, String extra, FieldValue value) {
        Message message = envelope.message();
        FieldTable headers = FieldTable.builder()
                .put("exchange_name", message.exchange())
                .put("routing_keys", FieldValue.ofTexts(envelope.keys()))
                .put("properties", message.properties().toTable())
                .put("node", GeneratedNames.NODE)
                .put("vhost", vhost.name())
                .put("connection", session.client().transport().name())
                .put("channel", new FieldValue.Integral(FieldType.INT, session.number()))
                .put("user", session.client().user().name())
                .put(extra, value)
                .build();
        String key = Utf8.fitsShortString(event + "." + name) ? event + "." + name : event;
        try {
            Envelope copy = Envelope.of(
                    new Message(EXCHANGE, key, MessageProperties.NONE.with(Property.HEADERS, headers), message.body()));
            vhost.services.scheduler.soon(() -> publish(copy));
        } catch (InvalidValueException e) {
            // Headers at the nesting limit cannot be wrapped once more; tracing must not fail the message itself.
        }
    }

    /**
     * Drops the copy when memory or disk is short. Holding deliveries back for it would keep memory from being freed.
     */
    private void publish(Envelope copy) {
        if (!vhost.enqueuer.mustWait(
                vhost.enqueuer.route(EXCHANGE, copy), copy.message().body().length)) {
            vhost.enqueuer.publish(copy);
        }
    }
}
