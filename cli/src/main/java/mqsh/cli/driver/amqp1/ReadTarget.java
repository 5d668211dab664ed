package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnknownDescribedType;
import org.apache.qpid.protonj2.types.messaging.Source;

/**
 * Something to read from: its terminus, and what the broker can tell about it. The defaults fit a topic or a temporary
 * queue.
 */
class ReadTarget {
    /** What becomes of a message that is delivered. */
    enum Delivering {
        /** The message is held until it is accepted or released. */
        MOVES,
        /** The message stays in its queue. It is accepted at once, so that the broker forgets the delivery. */
        COPIES,
        /** The message is a copy for this reader alone, and is accepted at once. */
        LIVE
    }

    final Source terminus;
    final Delivering delivering;

    ReadTarget(Source terminus, Delivering delivering) {
        this.terminus = terminus;
        this.delivering = delivering;
    }

    /** Asks the broker to filter. {@link LinkSource} refuses to read unless the broker says that it does. */
    final ReadTarget filteredBy(Symbol name, Object descriptor, Object value) {
        Map<Symbol, Object> filters = new HashMap<>(requireNonNullElse(terminus.getFilter(), Map.of()));
        filters.put(name, new UnknownDescribedType(descriptor, value));
        terminus.setFilter(filters);
        return this;
    }

    LinkInbox inbox(ClientLink link, ReadRequest request, Mapping mapping) {
        return new LinkInbox(link, this, request, mapping);
    }

    AllowedAttempts attempts() {
        return AllowedAttempts.UNLIMITED;
    }

    /** The number of messages that wait. Empty where the broker cannot count. */
    OptionalLong ready() {
        return OptionalLong.empty();
    }

    /** The number of consumers, including this reader once it is attached. Empty where the broker cannot count. */
    OptionalLong consumers() {
        return OptionalLong.empty();
    }

    /** Whether a drain that brings nothing shows that nothing waits. Some brokers answer before they have looked. */
    boolean drainIsEvidence() {
        return delivering == Delivering.LIVE;
    }

    /** Whether released messages go behind those that were released earlier, and not back to their places. */
    boolean requeuesBehindEarlier() {
        return false;
    }

    boolean isRedelivered(IncomingMessages.Incoming incoming) {
        return incoming.failures() > 0;
    }

    UsedAttempts usedAttempts(Delivery delivery, long failures) {
        return UsedAttempts.of(failures);
    }
}
