package mqsh.cli.driver.stomp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.UsedAttempts;
import mqsh.cli.driver.artemis.AddressSettings;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.Message;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * An Artemis queue. An UNSUBSCRIBE requeues messages without counting a failed delivery; a kill or a lost connection
 * counts one.
 */
final class ArtemisStompQueue implements StompQueue {
    private final ArtemisStompDialect dialect;
    private final ReadRequest request;
    private final Frame subscribe;
    private final @Nullable ArtemisManagement management;
    private final @Nullable ArtemisQueue queue;
    private final String name;
    private final JmsFrameMapping mapping;
    private final PropertyTypeCheck types;
    private final RedeliveryLog log;
    private final AllowedAttempts attempts;

    /**
     * @param management null if the login may not use it
     * @param queue null also if subscribing will create it
     */
    ArtemisStompQueue(
            ArtemisStompDialect dialect,
            ReadRequest request,
            Frame subscribe,
            @Nullable ArtemisManagement management,
            @Nullable ArtemisQueue queue) {
        this.dialect = dialect;
        this.request = request;
        this.subscribe = subscribe;
        this.management = management;
        this.queue = queue;
        this.name = dialect.canonical(request.from()).name();
        this.mapping = dialect.mapping();
        this.types = new PropertyTypeCheck(request, "artemis", this::isAnyDelivering);
        this.log = new RedeliveryLog(dialect.broker, new Destination.Queue(name));
        this.attempts = (management == null
                        ? AddressSettings.USUAL
                        : management.settings(queue == null ? name : queue.address()))
                .attempts(true);
        if (!request.force()) {
            requireRemovable();
        }
    }

    private void requireRemovable() {
        if (management == null) {
            throw new RefusedException(
                            "some Artemis queues drop their messages when the last consumer leaves, and mqsh cannot "
                                    + "tell whether " + request.from() + " does: " + dialect.obstacle())
                    .and("Use artemis://, or if it does not, add --force");
        }
        if (queue != null && queue.is(ArtemisQueue.Trait.NON_DESTRUCTIVE)) {
            throw new UnsupportedException("messages cannot be removed from " + request.from()
                    + ", which is non-destructive. Use artemis://, or add --force to read it all the same");
        }
    }

    @Override
    public SourceFacts facts() {
        return new SourceFacts(attempts, queue == null ? Set.of() : queue.hazards(), "");
    }

    @Override
    public AllowedAttempts attempts() {
        return attempts;
    }

    /** The subscription is replaced only if the queue is known to keep its messages while it has no consumer. */
    @Override
    public StompSubscription subscribe(StompClientConnection connection) {
        return new ArtemisSubscription(
                connection,
                request,
                subscribe,
                management != null && facts().hazards().isEmpty());
    }

    @Override
    public Message admit(Frame frame, Message message, StompSubscription subscription) {
        mapping.requireBody(frame, request);
        types.requireText(message, subscription);
        return message;
    }

    private boolean isAnyDelivering(String selector) {
        return management == null
                || management
                                .operations()
                                .call("queue." + name, "countDeliveringMessages", selector)
                                .asLong()
                        > 0;
    }

    /** A message-id is the consumer's number, a comma, and the message's own. */
    @Override
    public UsedAttempts usedAttempts(Frame frame, Delivery delivery) {
        String id = frame.header("message-id", "");
        int lostRuns = log.add(id.substring(id.indexOf(',') + 1) + " " + frame.header("timestamp", ""));
        return UsedAttempts.of(Math.min(attempts.limit(), 1L + lostRuns));
    }

    @Override
    public OptionalLong depth() {
        return count(row -> row.path("messageCount").asLong());
    }

    @Override
    public OptionalLong waiting(StompSubscription subscription) {
        String selector = subscribe.header("selector");
        OptionalLong ready = count(ArtemisManagement::readyIn);
        return management == null || selector == null || ready.orElse(0) == 0
                ? ready
                : OptionalLong.of(management
                        .operations()
                        .call("queue." + name, "countMessages", selector)
                        .asLong());
    }

    @Override
    public OptionalLong otherConsumers(StompSubscription subscription) {
        subscription.connection.roundTrip();
        return count(row -> row.path("consumerCount").asLong() - subscription.consumers());
    }

    private OptionalLong count(ToLongFunction<JsonNode> ofRow) {
        return Optional.ofNullable(management).flatMap(known -> known.row(name)).stream()
                .mapToLong(row -> Math.max(0, ofRow.applyAsLong(row)))
                .findFirst();
    }

    @Override
    public void closed(boolean orderly) {
        log.close(orderly);
    }
}
