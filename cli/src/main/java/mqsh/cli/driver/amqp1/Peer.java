package mqsh.cli.driver.amqp1;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Schedules;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.NotAStreamException;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.jspecify.annotations.Nullable;

/** A kind of broker. As it stands, one that mqsh does not know and cannot ask anything, which gets the cautious rules. */
class Peer {
    /** How JMS over AMQP says what kind of destination a reply-to is. */
    private static final String REPLY_KIND = "x-opt-jms-reply-to";

    private static final String NO_MANAGEMENT = "AMQP 1.0 has no way to ask, and mqsh does not know this broker's";

    /** Brokers give up on a message after as few deliveries as this. */
    private static final Attempts ASSUMED = new Attempts(4, true, false);

    final Amqp1Broker broker;
    final ServerIdentity identity;

    Peer(Amqp1Broker broker, ServerIdentity identity) {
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

    static LinkOrigin browser(org.apache.qpid.protonj2.types.messaging.Source queue, Supplier<OptionalLong> ready) {
        return new LinkOrigin(queue.setDistributionMode(Symbol.valueOf("copy")), LinkOrigin.Delivering.COPIES) {
            @Override
            OptionalLong ready() {
                return ready.get();
            }
        };
    }

    Mapping mapping() {
        return Mapping.STANDARD;
    }

    boolean knowsDestinations() {
        return false;
    }

    Destination canonical(Destination destination) {
        return destination;
    }

    <T> Optional<T> capability(Class<T> type) {
        return Optional.empty();
    }

    /** @param flush waits until all that was sent has its outcome */
    LinkDestination.Finder destinations(PublishRequest request, Runnable flush) {
        if (!Schedules.delay(request.options()).isZero()) {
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
        return request.from().holdsMessages() ? LinkSource.open(broker, request, queue(request)) : listen(request);
    }

    Source listen(ReadRequest request) {
        refuseExchange(request.from());
        refuseOffset(request);
        return LinkSource.open(
                broker, request, new LinkOrigin(sourceAt(request.from().name(), "topic"), LinkOrigin.Delivering.LIVE));
    }

    /** Fails where reading as asked could do harm. */
    LinkOrigin queue(ReadRequest request) {
        refuseOffset(request);
        if (!request.mode().takes()) {
            return browser(sourceAt(request.from().name(), "queue"), OptionalLong::empty);
        }
        ReadSafety.require(request, SourceFacts.unknown(NO_MANAGEMENT));
        return new LinkOrigin(sourceAt(request.from().name(), "queue"), LinkOrigin.Delivering.MOVES) {
            @Override
            Attempts attempts() {
                return ASSUMED;
            }
        };
    }

    final LinkOrigin temporaryQueue() {
        return new LinkOrigin(
                sourceAt(null, "temporary-queue").setDynamic(true).setExpiryPolicy(TerminusExpiryPolicy.LINK_DETACH),
                LinkOrigin.Delivering.LIVE);
    }

    /** The property that leads to an address that the broker gave. */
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
