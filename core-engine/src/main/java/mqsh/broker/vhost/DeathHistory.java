package mqsh.broker.vhost;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import mqsh.model.DeathMarks;
import mqsh.model.DeathReason;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/** A message's properties, and its {@code x-death} entries: one for each queue and reason, the latest first. */
record DeathHistory(MessageProperties properties, List<FieldTable> deaths) {

    /** As on RabbitMQ 4, an {@code x-death} header that a publisher set is ignored, and a new history replaces it. */
    static DeathHistory of(Message message, boolean writtenByBroker) {
        return new DeathHistory(
                message.properties(),
                writtenByBroker && message.properties().header(DeathMarks.X_DEATH) instanceof FieldValue.Array deaths
                        ? deaths.values().stream()
                                // An AMQP 1.0 consumer's annotation may have replaced the header with anything.
                                .filter(death -> death instanceof FieldTable table && table.integer("count") != null)
                                .map(FieldTable.class::cast)
                                .toList()
                        : List.of());
    }

    DeathHistory plus(String queue, DeathReason reason, Message message, long nowMillis) {
        List<FieldTable> updated = new ArrayList<>(deaths);
        FieldTable earlier = deaths.stream()
                .filter(death ->
                        queue.equals(death.text("queue")) && reason.label().equals(death.text("reason")))
                .findFirst()
                .orElse(null);
        if (earlier == null) {
            updated.add(0, firstDeath(queue, reason, message, nowMillis));
        } else {
            updated.remove(earlier);
            updated.add(0, earlier.with("count", FieldValue.of(Objects.requireNonNull(earlier.integer("count")) + 1)));
        }
        MessageProperties changed =
                properties.withHeader(DeathMarks.X_DEATH, new FieldValue.Array(List.copyOf(updated)));
        DeathMarks marks = new DeathMarks(message.exchange(), queue, reason.label());
        return new DeathHistory(marks.addTo(changed, deaths.isEmpty()), updated);
    }

    /**
     * Whether the message was dead-lettered from this queue before, with no rejection by a client since. It would then
     * loop for ever.
     */
    boolean wouldCycleIn(String queue) {
        for (FieldTable death : deaths) {
            if (DeathReason.REJECTED.label().equals(death.text("reason"))) {
                return false;
            }
            if (queue.equals(death.text("queue"))) {
                return true;
            }
        }
        return false;
    }

    private static FieldTable firstDeath(String queue, DeathReason reason, Message message, long nowMillis) {
        List<String> visibleKeys = new Envelope(message, message.properties().keysIn(Envelope.CC)).keys();
        return FieldTable.builder()
                .put("count", 1)
                .put("reason", reason.label())
                .put("queue", queue)
                .put("time", new FieldValue.Timestamp(nowMillis / 1000))
                .put("exchange", message.exchange())
                .put("routing-keys", FieldValue.ofTexts(visibleKeys))
                .put("original-expiration", message.properties().get(Property.EXPIRATION))
                .build();
    }
}
