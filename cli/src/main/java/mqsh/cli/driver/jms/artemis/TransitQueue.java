package mqsh.cli.driver.jms.artemis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.jms.connection.Lease;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Words;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.jms.ActiveMQJMSConstants;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.jspecify.annotations.Nullable;

/**
 * A durable queue of mqsh's own, through which scheduled messages are taken. If a message were made due in its own
 * queue, the application could get it. So the broker moves it here in one transaction, and later moves back, with its
 * schedule, any message that was not acknowledged.
 */
final class TransitQueue {
    private static final String SUFFIX = ".mqsh-in-transit";
    private static final Duration SETTLING = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(10);

    private record Reader(ClientSession session, CoreConsumer consumer) {}

    private final Lease lease;
    private final ArtemisQueue home;
    private final ReadRequest request;
    private final ArtemisManagement management;
    private final String name;
    private volatile @Nullable Reader reader;

    TransitQueue(Lease lease, ArtemisQueue home, ReadRequest request) {
        this.lease = lease;
        this.home = home;
        this.request = request;
        this.management = CoreManagement.of(lease);
        this.name = home.name() + SUFFIX;
    }

    /** Moves back the messages that a killed run left here. */
    void recover() {
        Optional<JsonNode> row = management.row(name);
        if (row.isEmpty()) {
            return;
        }
        if (row.get().path("consumerCount").asLong() > 0) {
            throw new RefusedException("another command is taking the scheduled messages of " + request.from()
                    + ". Try again when it has ended");
        }
        long returned = emptyAndDelete();
        if (returned > 0) {
            request.notices()
                    .accept("put back " + Words.count(returned, "scheduled message")
                            + " that an earlier run had left in queue '" + name + "'");
        }
    }

    void mentionLeftovers() {
        long left = size();
        if (left > 0) {
            request.notices()
                    .accept("queue '" + name + "' holds " + left
                            + " more, which another run is taking or has left there. " + wayBack());
        }
    }

    private String wayBack() {
        return "The next command that takes scheduled messages from " + request.from()
                + " puts them back, as does peek --scheduled --force";
    }

    /** Returns null if the message has left its queue since it was listed. */
    @Nullable
    Message fetch(ScheduledEntry entry) throws Exception {
        Reader open = reader;
        if (open == null) {
            open = lease.call(this::open);
        }
        if (!management.move(home.name(), entry.number(), name)) {
            return null;
        }
        open.consumer().allow(1);
        // On an address that is paging, it may take a moment to be scheduled here.
        for (Deadline deadline = lease.answerDeadline(); !deadline.passed(); ) {
            management.deliverScheduled(name);
            ActiveMQMessage message = open.consumer().poll(Cancellation.SLICE);
            if (message != null) {
                entry.restore(message);
                return message;
            }
        }
        throw lease.noAnswer();
    }

    /** Opens the consumer before any message is moved, so that nothing moves if the login may not read this queue. */
    private Reader open() throws Exception {
        if (!request.force()) {
            for (String address : List.of(name, home.address())) {
                management.settings(address).drops().ifPresent(how -> {
                    throw new RefusedException("scheduled messages are taken through queue '" + name
                                    + "', and the address '" + address + "' " + how)
                            .and("To go ahead, add --force");
                });
            }
        }
        ClientSession session = CoreManagement.core(lease.newSession(ActiveMQJMSConstants.INDIVIDUAL_ACKNOWLEDGE));
        // Every setting is spelled out, since the address's defaults could make it a queue that drops messages.
        QueueConfiguration settings = QueueConfiguration.of(name)
                .setRoutingType(RoutingType.ANYCAST)
                .setAutoCreateAddress(true)
                .setDurable(true)
                .setMaxConsumers(1)
                .setPurgeOnNoConsumers(false)
                .setAutoDelete(false)
                .setLastValue(false)
                .setNonDestructive(false)
                .setRingSize(-1L)
                .setConsumersBeforeDispatch(0);
        management.operations().call("broker", "createQueue", settings.toJSON(), false);
        try {
            Reader opened = new Reader(
                    session, new CoreConsumer(lease, session, QueueLookup.require(lease, name, false), null, 0, false));
            reader = opened;
            return opened;
        } catch (JMSException e) {
            emptyAndDelete();
            throw e;
        }
    }

    /** Call it on the lease's thread. */
    void remove(List<Message> messages) throws ActiveMQException {
        for (Message message : messages) {
            ((ActiveMQMessage) message).getCoreMessage().individualAcknowledge();
        }
        requireNonNull(reader).session().commit();
    }

    /** Call it on the lease's thread. */
    void close() throws ActiveMQException {
        Reader open = reader;
        if (open != null) {
            open.consumer().close();
            emptyAndDelete();
            reader = null;
        }
    }

    void warnOfStranded() {
        if (reader != null) {
            request.notices()
                    .accept("scheduled messages that were in hand may be left in queue '" + name + "'. " + wayBack());
        }
    }

    /**
     * Returns how many messages went back. A closed consumer's messages take a moment to be requeued, so this polls.
     */
    private long emptyAndDelete() {
        long returned = 0;
        for (Deadline settling = Deadline.after(SETTLING); size() > 0; new Cancellation().sleepOrThrow(POLL)) {
            if (settling.passed()) {
                throw new RefusedException(
                        "cannot move the messages of queue '" + name + "' back to queue '" + home.name() + "'");
            }
            returned += management.moveAll(name, home.name());
        }
        // The broker refuses this if another command has begun to read here. It deletes the address too.
        management.operations().call("broker", "destroyQueue", name, false, true);
        return returned;
    }

    private long size() {
        return management
                .row(name)
                .map(row -> row.path("messageCount").asLong())
                .orElse(0L);
    }
}
