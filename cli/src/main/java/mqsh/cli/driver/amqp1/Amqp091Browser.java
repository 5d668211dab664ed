package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.amqp.QueueHead;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.safety.LimitProximity;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Deadline;
import mqsh.model.DeathMarks;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.QueueSettings;
import mqsh.model.version.RabbitMqVersion;
import org.jspecify.annotations.Nullable;

/** Looks over AMQP 0-9-1 at a RabbitMQ queue that is being read over AMQP 1.0, and says where that would do harm. */
final class Amqp091Browser {
    /** A message that lives for less could expire while it is released for browsing. */
    private static final long SHORT_LIFE_MILLIS = 1000;

    private static final Duration QUIET = Duration.ofMillis(20);
    private static final Duration STALL = Duration.ofSeconds(5);

    private final Broker amqp091;
    private final ReadRequest request;
    private final QueueDefinition definition;
    private final boolean costsAttempts;
    private final QueueHead head;
    private final ApiInspector.QueueFacts facts;
    private final boolean policiesKnown;

    /** @param amqp091 the same broker, through the AMQP 0-9-1 driver */
    Amqp091Browser(Broker amqp091, ReadRequest request, RabbitMqManagement.Queue queue, String version) {
        this.amqp091 = amqp091;
        this.request = request;
        this.definition = queue.definition();
        this.costsAttempts =
                !queue.type().equals("classic") && !DeliveryCounts.nackIsFree(RabbitMqVersion.parse(version));
        this.head = new QueueHead(amqp091, request);
        ApiInspector.QueueFacts told = head.facts();
        this.policiesKnown = told != null;
        this.facts = requireNonNullElse(
                told,
                new ApiInspector.QueueFacts(
                        definition, QueueSettings.candidates(definition, new Policies(List.of(), List.of()), version)));
    }

    /** Why no message of this queue can be released for browsing; null if they can. */
    @Nullable
    String obstacle() {
        if (costsAttempts) {
            return "browsing a quorum queue uses up delivery attempts before RabbitMQ 4.3";
        } else if (facts.may(QueueSettings::singleActiveConsumer)) {
            return "the queue has a single active consumer";
        } else if (facts.requeueHazards().contains(SourceFacts.Hazard.DELAYS_REQUEUE)) {
            return "the queue delays the messages that are requeued";
        }
        return facts.requeueHazards().isEmpty() ? null : "requeueing could make the queue drop messages";
    }

    /** Why releasing this message could destroy it; null if it is harmless. */
    @Nullable
    String harmOfReleasing(MessageProperties message, LimitProximity risk) {
        if (risk == LimitProximity.PAST_LIMIT) {
            return "it is past the queue's delivery limit, and browsing would destroy it";
        }
        // A dead letter still shows the time to live that it had, though it no longer expires.
        String own = DeathMarks.areOn(message) ? null : message.text(Property.EXPIRATION);
        long life = Math.min(
                own == null ? Long.MAX_VALUE : Long.parseLong(own), facts.lowest(QueueSettings::messageTtlMillis));
        return life < SHORT_LIFE_MILLIS ? "it could expire while it is browsed" : null;
    }

    Source open(int count) {
        return head.browse(count);
    }

    /** Reads until the look has all that it asked for or, once it has {@code least}, until the queue has no more. */
    void read(Source browse, int least, Consumer<Delivery> each) {
        Consumer<Delivery> record = delivery -> {
            if (LimitProximity.of(browse.usedAttempts(delivery), browse.attempts()) == LimitProximity.PAST_LIMIT) {
                publishAgain(delivery, browse);
            } else {
                LimitProximity.requireAttemptsLeft(browse.usedAttempts(delivery), browse.attempts(), request);
                each.accept(delivery);
            }
        };
        int count = 0;
        for (Deadline stall = Deadline.after(STALL); !browse.exhausted() && !stall.passed(); ) {
            Delivery delivery = browse.next(QUIET);
            if (delivery != null) {
                record.accept(delivery);
                count++;
                stall = Deadline.after(STALL);
            } else if (count >= least && browse.waiting().orElse(0) == 0) {
                break;
            }
        }
        browse.drainPrefetched(record);
    }

    /** For released messages that did not come back. They have expired, unless a policy delays them. */
    void requireNotDelayed() {
        if (!policiesKnown && definition.isQuorum()) {
            throw new RefusedException(
                    "the result is partial: mqsh requeued messages of " + request.from()
                            + " to check them, and they did not come back, as when a policy delays retries. Give --api, or use amqp://");
        }
    }

    /** Beside other consumers, the browser can be sent a message that requeueing would destroy. */
    private void publishAgain(Delivery delivery, Source browse) {
        PublishRequest republishing = new PublishRequest(
                PublishRequest.DEFAULT_CONFIRM_TIMEOUT,
                false,
                PublishRequest.Purpose.REPUBLISH,
                true,
                DriverOptions.NONE,
                new Cancellation(),
                request.notices());
        Publisher.Listener acknowledging = new Publisher.Listener() {
            @Override
            public void accepted() {
                browse.acknowledge(delivery);
            }

            @Override
            public void refused(Failure why) {
                throw why.at("a message in " + request.from() + " is past its delivery limit, and was not saved");
            }
        };
        try (Publisher publisher =
                amqp091.require(Publishing.class, "send messages").publisher(republishing, acknowledging)) {
            publisher.publish(request.from(), delivery.message());
            publisher.flush();
        }
    }
}
