package mqsh.cli.driver.amqp1;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.amqp1.MessageSection;
import mqsh.cli.driver.AllowedAttempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.driver.SelectorText;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.artemis.AddressSettings;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.artemis.ManagementAccess;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.publishing.EnqueueCount;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.model.FieldWriter;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** Artemis, whose queues mqsh examines through the management address. Releasing a message uses no delivery attempt. */
final class ArtemisKind extends BrokerKind implements ArtemisManagement.Operations {
    private final ArtemisManagement management = new ArtemisManagement(this);
    private final ManagementAccess access = new ManagementAccess(this, null);

    ArtemisKind(Amqp1Broker broker, ServerIdentity identity) {
        super(broker, identity);
    }

    @Override
    public JsonNode call(String resource, String operation, Object... arguments) {
        MessageOutline.Cut answer = broker.ask(connection -> RequestLinks.ask(
                connection,
                ClientLink.sending(new Target().setAddress(ArtemisManagement.ADDRESS)),
                ClientLink.receiving(temporaryQueue().terminus),
                replyTo -> {
                    FieldWriter out = new FieldWriter();
                    MessageSection.PROPERTIES.write(
                            out, Mapping.properties(Map.of("reply-to", Encoded.string(replyTo))));
                    MessageSection.APPLICATION_PROPERTIES.write(
                            out, Encoded.of(Map.of("_AMQ_ResourceName", resource, "_AMQ_OperationName", operation)));
                    MessageSection.VALUE.write(
                            out,
                            Encoded.string(Json.mapper().valueToTree(arguments).toString()));
                    return out;
                }));
        MessageOutline sections = MessageOutline.parse(answer.outline());
        Encoded succeeded = sections.get(MessageSection.APPLICATION_PROPERTIES)
                .entries()
                .getOrDefault("_AMQ_OperationSucceeded", Encoded.NULL);
        // An operation that returns nothing is answered with a null value in place of the text.
        byte[] json = sections.hasEncodedBody() ? new byte[0] : answer.body();
        return ArtemisManagement.resultOf(json, Boolean.TRUE.equals(succeeded.scalar()), broker.name());
    }

    /**
     * Whether the address is full under the policy FAIL. Artemis then rejects other clients' messages, but only
     * withholds credit from AMQP 1.0 senders.
     */
    boolean isFullAndFailing(String address) {
        return access.isAvailable()
                && management
                        .settings(address)
                        .json()
                        .path("addressFullMessagePolicy")
                        .asText()
                        .equals("FAIL")
                && call("address." + address, "getAddressLimitPercent").asInt() >= 100;
    }

    @Override
    Destination canonical(Destination destination) {
        return destination.holdsMessages() ? ArtemisQueue.canonical(destination) : destination;
    }

    @Override
    LinkDestination.Finder destinations(PublishRequest request, Runnable flush) {
        LossGuard losses = new LossGuard(broker.name(), request);
        Duration delay = ScheduleHeaders.delay(request.options());
        return to -> {
            refuseExchange(to);
            ArtemisQueue.requireNoWildcard(to.name());
            ArtemisQueue queue = to.holdsMessages() ? destinationQueue(to, request) : null;
            return queue == null
                    ? new ArtemisDestination(this, targetAt(to.name(), to), delay, losses, null)
                    : new ArtemisDestination(
                            this, targetOf(queue, to, request), delay, losses, arrivals(queue, to, request));
        };
    }

    /** Fails for a queue that would not keep what is sent. Null if it cannot be examined, or is still to be created. */
    private @Nullable ArtemisQueue destinationQueue(Destination to, PublishRequest request) {
        if (!access.isAvailable()) {
            DestinationFacts.unknown(access.obstacle()).require(to, request);
            return null;
        }
        Optional<ArtemisQueue> found = management.queue(canonical(to).name());
        if (found.isEmpty() && request.create()) {
            return null;
        }
        ArtemisQueue queue = found.orElseThrow(() -> missing(to));
        queue.requireOpen();
        if (DestinationFacts.matters(request)) {
            management.requireKeepsAll(queue, to, request);
        }
        return queue;
    }

    /** The plain address wherever that reaches this queue alone, because the broker sorts dead messages by it. */
    private Target targetOf(ArtemisQueue queue, Destination to, PublishRequest request) {
        boolean plain = !queue.is(ArtemisQueue.Trait.MULTICAST)
                && management.queuesOf(queue.address()).size() == 1;
        if (!plain && !request.force() && management.settings(queue.address()).sortsDeadByAddress()) {
            throw new RefusedException(
                    "over AMQP 1.0, " + to
                            + " can be reached only by its qualified name, and this broker would then drop a message that fails or expires there. Use artemis://");
        }
        return targetAt(plain ? queue.address() : queue.qualifiedName(), kindOf(queue));
    }

    /** A filter, or a setting that mqsh cannot see, may drop what the broker accepts. Null where nothing is counted. */
    private @Nullable EnqueueCount arrivals(ArtemisQueue queue, Destination to, PublishRequest request) {
        boolean doubtful = DestinationFacts.matters(request) || (!queue.filter().isEmpty() && !request.force());
        return doubtful && !management.isClustered(queue.address())
                ? new EnqueueCount(to, () -> management.added(queue.name()))
                : null;
    }

    @Override
    <T> Optional<T> capability(Class<T> type) {
        return type == DurableSubscriptions.class ? Optional.of(type.cast(subscriptions())) : Optional.empty();
    }

    private ArtemisSubscriptions subscriptions() {
        if (!access.isAvailable()) {
            throw new RefusedException("mqsh cannot see the durable subscriptions on " + broker.name() + ": "
                    + access.obstacle() + ". Use artemis://");
        }
        return new ArtemisSubscriptions(management, broker.name());
    }

    @Override
    ReadTarget subscription(ReadRequest request, String name) {
        refuseExchange(request.from());
        refuseOffset(request);
        ArtemisQueue queue = subscriptions().open(request, name);
        String selector = SelectorText.given(request);
        return selector == null || selector.equals(queue.filter())
                ? reading(queue, request, null)
                : withJmsSelector(reading(queue, request, selector), selector);
    }

    @Override
    ReadTarget withSelector(ReadTarget target, String selector, ReadRequest request) {
        return withJmsSelector(target, selector);
    }

    @Override
    ReadTarget queue(ReadRequest request) {
        refuseOffset(request);
        if (!access.isAvailable()) {
            if (!request.force()) {
                throw new RefusedException(
                                "reading creates a missing queue on Artemis, and some queues drop their messages when"
                                        + " the last consumer leaves. mqsh cannot tell what " + request.from() + " is: "
                                        + access.obstacle())
                        .and("Use artemis://, or add --force");
            }
            return request.mode().takes()
                    ? consumer(sourceAt(request.from().name(), "queue"), AddressSettings.USUAL, null, null)
                    : super.queue(request);
        }
        return reading(
                management.queue(canonical(request.from()).name()).orElseThrow(() -> missing(request.from())),
                request,
                SelectorText.given(request));
    }

    private ReadTarget reading(ArtemisQueue queue, ReadRequest request, @Nullable String selector) {
        if (selector != null
                && queue.is(ArtemisQueue.Trait.MULTICAST)
                && !queue.filter().isEmpty()
                && !queue.filter().equals(selector)) {
            throw new RefusedException("queue '" + queue.name() + "' has the selector \"" + queue.filter()
                    + "\", and Artemis allows no other on it. Leave out --selector, and filter with --where");
        }
        boolean own = queue.address().equals(queue.name()) && !queue.is(ArtemisQueue.Trait.MULTICAST);
        var terminus = sourceAt(
                own ? queue.name() : queue.qualifiedName(), queue.is(ArtemisQueue.Trait.MULTICAST) ? "topic" : "queue");
        if (!request.mode().takes()) {
            return browser(terminus, () -> ready(queue, selector));
        }
        if (queue.is(ArtemisQueue.Trait.NON_DESTRUCTIVE) && !request.force()) {
            throw broker.cannot(
                    "remove messages from " + request.from() + ", which is non-destructive. Use peek, dump or copy");
        }
        AddressSettings settings = management.settings(queue.address());
        ReadSafety.require(request, new SourceFacts(settings.attempts(true), queue.hazards(), ""));
        return consumer(terminus, settings, queue, selector);
    }

    private ReadTarget consumer(
            org.apache.qpid.protonj2.types.messaging.Source terminus,
            AddressSettings settings,
            @Nullable ArtemisQueue queue,
            @Nullable String selector) {
        AllowedAttempts attempts = settings.attempts(true);
        return new ReadTarget(terminus, ReadTarget.Delivering.MOVES) {
            @Override
            AllowedAttempts attempts() {
                return attempts;
            }

            @Override
            OptionalLong ready() {
                return queue == null ? OptionalLong.empty() : ArtemisKind.this.ready(queue, selector);
            }

            @Override
            OptionalLong consumers() {
                return queue == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(row(queue).path("consumerCount").asLong());
            }
        };
    }

    private OptionalLong ready(ArtemisQueue queue, @Nullable String selector) {
        long all = ArtemisManagement.readyIn(row(queue));
        if (selector == null || all == 0) {
            return OptionalLong.of(all);
        }
        return ArtemisSubscriptions.namesJmsHeader(selector)
                ? OptionalLong.empty()
                : OptionalLong.of(
                        call("queue." + queue.name(), "countMessages", selector).asLong());
    }

    private JsonNode row(ArtemisQueue queue) {
        return management
                .row(queue.name())
                .orElseThrow(() -> new NotFoundException("queue '" + queue.name() + "' was deleted"));
    }

    private static Destination kindOf(ArtemisQueue queue) {
        return queue.is(ArtemisQueue.Trait.MULTICAST)
                ? new Destination.Topic(queue.name())
                : new Destination.Queue(queue.name());
    }

    private Failure missing(Destination queue) {
        return Suggestions.missing(
                        "queue", queue.name(), "on " + broker.name(), Json.texts(management.queues(), "name"))
                .and("To create it, send to it with --create");
    }
}
