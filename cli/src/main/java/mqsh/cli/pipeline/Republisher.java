package mqsh.cli.pipeline;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Words;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Returns messages to their queue without using up a delivery attempt. Each is published again at the tail of its
 * queue, where its count starts afresh, and the original is acknowledged once that is confirmed.
 */
final class Republisher implements AutoCloseable {
    private static final Duration CONFIRM_TIMEOUT = Duration.ofSeconds(10);

    private final Broker broker;
    private final ReadRequest request;
    private @Nullable PublishSink sink;
    private long republished;
    private boolean movesUserId;

    Republisher(Broker broker, ReadRequest request) {
        this.broker = broker;
        this.request = request;
    }

    void republish(List<Delivery> nearLimit, Source source) {
        Set<Long> left = new HashSet<>();
        nearLimit.forEach(delivery -> left.add(delivery.tag()));
        while (!left.isEmpty()) {
            try {
                publish(nearLimit, left, source);
            } catch (Failure failure) {
                discardSink();
                if (movesUserId
                        || !(failure instanceof RefusedException)
                        || nearLimit.stream().noneMatch(Republisher::hasUserId)) {
                    throw new RefusedException("putting " + Words.messages(left.size()) + " back into " + request.from()
                            + " brings them nearer to its delivery limit, or past it, and publishing them again failed: "
                            + failure.getMessage());
                }
                movesUserId = true;
            }
        }
    }

    private void publish(List<Delivery> nearLimit, Set<Long> left, Source source) {
        PublishSink open = sink();
        try {
            nearLimit.stream().filter(delivery -> left.contains(delivery.tag())).forEach(open::accept);
            open.flush();
        } finally {
            for (Delivery safe = open.nextSafe(); safe != null; safe = open.nextSafe()) {
                source.acknowledge(safe);
                source.republished(safe);
                left.remove(safe.tag());
                republished++;
            }
            source.flush();
        }
    }

    private PublishSink sink() {
        if (sink == null) {
            // Ctrl-C must not cut this short, so it has a cancellation of its own.
            PublishRequest republishing = new PublishRequest(
                    ResponseTimeout.atMost(CONFIRM_TIMEOUT),
                    false,
                    PublishRequest.Purpose.REPUBLISH,
                    true,
                    DriverOptions.NONE,
                    new Cancellation(),
                    request.notices());
            sink = new PublishSink(
                    broker.require(Publishing.class, "send messages"), republishing, new PublishSink.Addressing() {
                        @Override
                        public Destination destination(Delivery delivery) {
                            return request.from();
                        }

                        @Override
                        public Message message(Delivery delivery) {
                            return movesUserId && hasUserId(delivery)
                                    ? withUserIdAsHeader(delivery.message())
                                    : delivery.message();
                        }
                    });
        }
        return sink;
    }

    private static boolean hasUserId(Delivery delivery) {
        return delivery.message().properties().has(Property.USER_ID);
    }

    /** A broker accepts {@code user_id} only from the user whom it names, so the value is kept in a header. */
    private static Message withUserIdAsHeader(Message message) {
        MessageProperties properties = message.properties();
        return message.withProperties(properties
                .withHeader("x-original-user-id", properties.get(Property.USER_ID))
                .without(Property.USER_ID));
    }

    private void discardSink() {
        if (sink != null) {
            sink.close();
            sink = null;
        }
    }

    @Override
    public void close() {
        discardSink();
        if (republished > 0) {
            request.notices()
                    .accept("published " + Words.messages(republished) + " again at the tail of " + request.from()
                            + ", because putting back would have counted towards its delivery limit"
                            + (movesUserId ? "; a user_id was moved to the header x-original-user-id" : ""));
        }
    }
}
