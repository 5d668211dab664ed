package mqsh.server.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.TreeMap;
import mqsh.amqp1.SessionFlow;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** Turns the broker's confirms into a link's dispositions. Neighbours with the same outcome share a frame. */
final class PublishOutcomes {
    /** Deliveries with consecutive ids. */
    private static final class Run {
        final boolean settled;
        int first;
        int count;

        Run(int first, boolean settled) {
            this.first = first;
            this.settled = settled;
        }
    }

    private final SessionFlow flow;
    private final ArrayDeque<Run> awaited = new ArrayDeque<>(1);

    /** The outcomes of unroutable and refused messages, by the number of the publish. */
    private final TreeMap<Long, DeliveryState> exceptions = new TreeMap<>();

    private long published;
    private long confirmed;

    PublishOutcomes(SessionFlow flow) {
        this.flow = flow;
    }

    /** Records a publish whose confirm is still to come. */
    void expect(int id, boolean settled) {
        Run last = awaited.peekLast();
        if (last == null || last.settled != settled || last.first + last.count != id) {
            last = new Run(id, settled);
            awaited.add(last);
        }
        last.count++;
        published++;
    }

    /** Marks as unroutable the publish that comes after this many unconfirmed ones. */
    void unroutable(long unconfirmed) {
        exceptions.put(confirmed + unconfirmed + 1, Released.getInstance());
    }

    /** Marks the next publish as rejected by a full queue. Call it before {@link #expect}. */
    void refused(@Nullable String fullQueue) {
        if (fullQueue != null) {
            exceptions.put(
                    published + 1,
                    new Rejected(new ErrorCondition(
                            AmqpError.RESOURCE_LIMIT_EXCEEDED,
                            "queue '" + fullQueue + "' exceeded maximum length",
                            Map.of(
                                    Symbol.valueOf("queue"),
                                    fullQueue,
                                    Symbol.valueOf("reason"),
                                    Symbol.valueOf("maxlen")))));
        }
    }

    void confirmed(long last, boolean accepted) {
        DeliveryState usual = accepted
                ? Accepted.getInstance()
                : new Rejected(
                        new ErrorCondition(AmqpError.PRECONDITION_FAILED, "the broker did not take the message"));
        while (confirmed < last) {
            Run run = awaited.element();
            DeliveryState exception = exceptions.remove(confirmed + 1);
            long until = exception != null
                    ? confirmed + 1
                    : exceptions.isEmpty() ? last : Math.min(last, exceptions.firstKey() - 1);
            int count = (int) Math.min(run.count, until - confirmed);
            if (!run.settled) {
                send(run.first, run.first + count - 1, requireNonNullElse(exception, usual));
            }
            confirmed += count;
            run.first += count;
            run.count -= count;
            if (run.count == 0) {
                awaited.remove();
            }
        }
    }

    void send(int first, int last, DeliveryState outcome) {
        flow.send(new Disposition()
                .setRole(Role.RECEIVER)
                .setFirst(first)
                .setLast(last)
                .setSettled(true)
                .setState(outcome));
    }
}
