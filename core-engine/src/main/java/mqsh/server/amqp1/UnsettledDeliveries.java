package mqsh.server.amqp1;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.FieldValues;
import mqsh.broker.session.Settlement;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.jspecify.annotations.Nullable;

/** A session's deliveries that the client has yet to settle, by their ids, oldest first. */
final class UnsettledDeliveries {
    private record Unsettled(ConsumerLink link, long tag) {}

    private final Map<Integer, Unsettled> byId = new LinkedHashMap<>();

    void add(int id, ConsumerLink link, long tag) {
        byId.put(id, new Unsettled(link, tag));
    }

    List<Integer> idsOf(ConsumerLink link) {
        return byId.entrySet().stream()
                .filter(delivery -> delivery.getValue().link().equals(link))
                .map(Map.Entry::getKey)
                .toList();
    }

    void forget(ConsumerLink link) {
        byId.values().removeIf(delivery -> delivery.link().equals(link));
    }

    /**
     * Applies a disposition, and returns whether it had an outcome. A huge range of ids costs no more than the
     * unsettled deliveries.
     */
    boolean settle(Disposition disposition, Amqp1Frame frame) {
        Settlement settlement = settlementOf(disposition);
        if (settlement == null) {
            return false;
        }
        FieldTable annotations = disposition.getState() instanceof Modified ? annotationsIn(frame) : FieldTable.EMPTY;
        int first = (int) disposition.getFirst();
        int span = disposition.hasLast() ? (int) disposition.getLast() - first : 0;
        if (span < byId.size()) {
            for (int i = 0; i <= span; i++) {
                settle(first + i, settlement, annotations);
            }
        } else {
            for (int id : List.copyOf(byId.keySet())) {
                if (id - first >= 0 && id - first <= span) {
                    settle(id, settlement, annotations);
                }
            }
        }
        return true;
    }

    private void settle(int id, Settlement settlement, FieldTable annotations) {
        Unsettled delivery = byId.remove(id);
        if (delivery != null) {
            delivery.link().settle(delivery.tag(), settlement, annotations);
        }
    }

    private static FieldTable annotationsIn(Amqp1Frame disposition) {
        Encoded modified = Encoded.field(disposition.fields(), 4).described();
        FieldTable.Builder annotations = FieldTable.builder();
        Encoded.field(modified.elements(), 2).entries().forEach((name, value) -> {
            if (name.startsWith("x-") && Utf8.fitsShortString(name)) {
                // As on RabbitMQ, a time becomes its milliseconds.
                annotations.put(
                        name,
                        value.scalar() instanceof Long number ? FieldValue.of(number) : FieldValues.toField(value));
            }
        });
        return annotations.build();
    }

    /** A delivery that is settled without an outcome gets the default one, released. */
    private static @Nullable Settlement settlementOf(Disposition disposition) {
        DeliveryState state = disposition.getState();
        if (state instanceof Accepted) {
            return Settlement.ACKNOWLEDGE;
        } else if (state instanceof Rejected) {
            return Settlement.REJECT_AS_FAILED;
        } else if (state instanceof Modified modified && modified.isUndeliverableHere()) {
            return modified.isDeliveryFailed() ? Settlement.REJECT_AS_FAILED : Settlement.REJECT;
        } else if (state instanceof Modified modified) {
            return modified.isDeliveryFailed() ? Settlement.REQUEUE_AS_FAILED : Settlement.REQUEUE;
        }
        return state instanceof Released || disposition.getSettled() ? Settlement.REQUEUE : null;
    }
}
