package mqsh.cli.driver.amqp1;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.NotAStreamException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What differs between AMQP 1.0 brokers. This base class serves a broker that mqsh does not know, with cautious rules.
 */
class BrokerKind {
    /** How JMS over AMQP says what kind of destination a reply-to is. */
    private static final String REPLY_KIND = "x-opt-jms-reply-to";

    private static final String NO_MANAGEMENT = "mqsh does not know this broker's management interface";

    /** The descriptor {@code apache.org:selector-filter:string}. */
    private static final long JMS_SELECTOR = 0x0000_468C_0000_0004L;

    final Amqp1Broker broker;
    final ServerIdentity identity;

    BrokerKind(Amqp1Broker broker, ServerIdentity identity) {
        this.broker = broker;
        this.identity = identity;
    }

    static org.apache.qpid.protonj2.types.messaging.Source sourceAt(@Nullable String address, String capability) {
        return new org.apache.qpid.protonj2.types.messaging.Source()
                .setAddress(address)
                .setCapabilities(Symbol.valueOf(capability))
                .setDefaultOutcome(Released.getInstance())
                .setOutcomes(Accepted.DESCRIPTOR_SYMBOL, Released.DESCRIPTOR_SYMBOL);
    }

    static Target targetAt(String address, Destination to) {
        return new Target().setAddress(address).setCapabilities(Symbol.valueOf(to.holdsMessages() ? "queue" : "topic"));
    }

    static ReadTarget browser(org.apache.qpid.protonj2.types.messaging.Source queue, Supplier<OptionalLong> ready) {
        return new ReadTarget(queue.setDistributionMode(Symbol.valueOf("copy")), ReadTarget.Delivering.COPIES) {
            @Override
            OptionalLong ready() {
                return ready.get();
            }
        };
    }

    Mapping mapping() {
        return Mapping.STANDARD;
    }

    Destination canonical(Destination destination) {
        return destination;
    }

    <T> Optional<T> capability(Class<T> type) {
        return Optional.empty();
    }

    /** @param flush waits until all that was sent has its outcome */
    LinkDestination.Finder destinations(PublishRequest request, Runnable flush) {
        if (!ScheduleHeaders.delay(request.options()).isZero()) {
            throw broker.cannot("be known to delay messages. Leave out --delay");
        }
        return to -> {
            refuseExchange(to);
            if (to.holdsMessages()) {
                DestinationFacts.unknown(NO_MANAGEMENT).require(to, request);
            }
            return new LinkDestination(targetAt(to.name(), to));
        };
    }

    final Source read(ReadRequest request) {
        Optional<String> durable = request.options().value(DriverOption.DURABLE);
        if (durable.isEmpty() && request.options().has(DriverOption.CLIENT_ID)) {
            throw new UsageException(
                    "--client-id names the owner of a durable subscription, so it needs --durable NAME");
        } else if (durable.isPresent() && request.from().holdsMessages()) {
            throw new UsageException("--durable is for topics, and " + request.from()
                    + " keeps its messages anyway. Write topic://NAME");
        } else if (durable.isPresent()) {
            return LinkSource.open(broker, request, subscription(request, durable.get()));
        }
        return request.from().holdsMessages()
                ? LinkSource.open(broker, request, selecting(queue(request), request))
                : listen(request);
    }

    /** The durable subscription of this name, with any selector applied. */
    ReadTarget subscription(ReadRequest request, String name) {
        throw broker.cannot(
                "keep durable subscriptions that mqsh can open safely. Read a queue that is bound to the topic");
    }

    /** Applies {@code --selector}, if it is given. */
    final ReadTarget selecting(ReadTarget target, ReadRequest request) {
        String selector = SelectorText.given(request);
        return selector == null ? target : withSelector(target, selector, request);
    }

    /** Some brokers repeat a filter in their answer and then ignore it, which would remove the wrong messages. */
    ReadTarget withSelector(ReadTarget target, String selector, ReadRequest request) {
        if (target.delivering == ReadTarget.Delivering.MOVES && !request.force()) {
            throw new RefusedException(
                    "mqsh does not know whether " + broker.name()
                            + " applies selectors, and if not, it would take every message. Try the selector with peek, then add --force");
        }
        return withJmsSelector(target, selector);
    }

    static ReadTarget withJmsSelector(ReadTarget target, String selector) {
        return target.filteredBy(Symbol.valueOf("jms-selector"), UnsignedLong.valueOf(JMS_SELECTOR), selector);
    }

    Source listen(ReadRequest request) {
        refuseExchange(request.from());
        refuseOffset(request);
        return LinkSource.open(
                broker,
                request,
                selecting(
                        new ReadTarget(sourceAt(request.from().name(), "topic"), ReadTarget.Delivering.LIVE), request));
    }

    /** The queue that the request names. Fails if reading it in that way could do harm. */
    ReadTarget queue(ReadRequest request) {
        refuseOffset(request);
        if (!request.mode().takes()) {
            return browser(sourceAt(request.from().name(), "queue"), OptionalLong::empty);
        }
        ReadSafety.require(request, SourceFacts.unknown(NO_MANAGEMENT));
        return new ReadTarget(sourceAt(request.from().name(), "queue"), ReadTarget.Delivering.MOVES) {
            @Override
            AllowedAttempts attempts() {
                return AllowedAttempts.UNKNOWN_BROKER;
            }
        };
    }

    final ReadTarget temporaryQueue() {
        return new ReadTarget(
                sourceAt(null, "temporary-queue").setDynamic(true).setExpiryPolicy(TerminusExpiryPolicy.LINK_DETACH),
                ReadTarget.Delivering.LIVE);
    }

    /** The {@code reply_to} property for an address that the broker assigned. */
    String replyTo(String address) {
        return address;
    }

    String replyTo(Destination destination) {
        return destination instanceof Destination.Topic ? "topic://" + destination.name() : destination.name();
    }

    Destination replyDestination(String address, Message request) {
        boolean topic =
                request.properties().header(REPLY_KIND) instanceof FieldValue.Integral kind && kind.value() % 2 == 1;
        if (address.matches("(?s)(queue|topic)://.+")) {
            return Destination.parse(address);
        }
        return topic ? new Destination.Topic(address) : new Destination.Queue(address);
    }

    void close() {}

    final void refuseExchange(Destination destination) {
        if (destination instanceof Destination.Exchange) {
            throw broker.cannot("use exchanges. Name a queue or a topic://");
        }
    }

    static void refuseOffset(ReadRequest request) {
        if (request.options().has(DriverOption.OFFSET)) {
            throw new NotAStreamException(request.from());
        }
    }
}
