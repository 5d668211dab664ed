package mqsh.topology.route;

import java.util.ArrayList;
import java.util.List;
import mqsh.model.DeathMarks;
import mqsh.model.DeathReason;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.policy.QueueSettings;
import mqsh.topology.Topology;

/**
 * Where a message goes when a queue dead-letters it.
 *
 * @param reasons as {@code x-death} names them
 */
public record DeadLetter(List<String> reasons, Trace onward) {
    /**
     * Empty if the queue has no dead-letter exchange. There are several results only if a headers exchange routes by
     * the reason.
     */
    public static List<DeadLetter> of(Topology topology, String queue, Envelope arrived) {
        QueueSettings settings = topology.settings(queue);
        String exchange = settings.deadLetterExchange();
        if (exchange == null) {
            return List.of();
        }
        List<DeadLetter> outcomes = new ArrayList<>();
        for (String reason : reasons(settings)) {
            Trace onward = Trace.of(topology, died(arrived, queue, reason, exchange, settings));
            DeadLetter same = outcomes.stream()
                    .filter(other -> other.onward.possibleQueues().equals(onward.possibleQueues()))
                    .findFirst()
                    .orElse(null);
            if (same == null) {
                outcomes.add(new DeadLetter(new ArrayList<>(List.of(reason)), onward));
            } else {
                same.reasons.add(reason);
            }
        }
        return outcomes;
    }

    /** Any message can be rejected, and any can carry its own time to live. */
    public static List<String> reasons(QueueSettings settings) {
        List<String> reasons = new ArrayList<>(List.of(DeathReason.REJECTED.label(), DeathReason.EXPIRED.label()));
        if (settings.hasLengthLimit() && settings.overflow() != QueueSettings.Overflow.REJECT_PUBLISH) {
            reasons.add(DeathReason.MAXLEN.label());
        }
        if (settings.deliveryLimit() != QueueSettings.UNLIMITED) {
            reasons.add(DeathReason.DELIVERY_LIMIT.label());
        }
        return reasons;
    }

    private static Envelope died(
            Envelope arrived, String queue, String reason, String exchange, QueueSettings settings) {
        Message message = arrived.message();
        MessageProperties properties = new DeathMarks(message.exchange(), queue, reason)
                .addTo(message.properties(), !DeathMarks.areOn(message.properties()));
        String key = settings.deadLetterRoutingKey();
        return key == null
                ? new Envelope(
                        message.withProperties(properties).withAddress(exchange, message.routingKey()),
                        arrived.extraKeys())
                : new Envelope(
                        message.withProperties(properties.withHeader(Envelope.CC, null))
                                .withAddress(exchange, key),
                        List.of());
    }
}
