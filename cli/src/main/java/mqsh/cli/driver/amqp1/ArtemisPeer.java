package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import mqsh.amqp1.BodilessSections;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageSection;
import mqsh.cli.driver.Attempts;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.EnqueueCount;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Schedules;
import mqsh.cli.driver.artemis.AddressSettings;
import mqsh.cli.driver.artemis.ArtemisManagement;
import mqsh.cli.driver.artemis.ArtemisQueue;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.driver.safety.ReadSafety;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.model.FieldWriter;
import org.jspecify.annotations.Nullable;

/** Artemis, which answers questions on its management address. A release costs a message no attempt. */
final class ArtemisPeer extends Peer implements ArtemisManagement.Operations {
    private final ArtemisManagement management = new ArtemisManagement(this);
    private volatile @Nullable String obstacle;

    ArtemisPeer(Amqp1Broker broker, ServerIdentity identity) {
        super(broker, identity);
    }

    @Override
    public JsonNode call(String resource, String operation, Object... arguments) {
        BodilessSections.Cut answer = broker.ask(connection -> RequestLinks.ask(
                connection,
                ClientLink.sending(
                        new org.apache.qpid.protonj2.types.messaging.Target().setAddress(ArtemisManagement.ADDRESS)),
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
        Encoded succeeded = BodilessSections.parse(answer.outline())
                .get(MessageSection.APPLICATION_PROPERTIES)
                .entries()
                .getOrDefault("_AMQ_OperationSucceeded", Encoded.NULL);
        return ArtemisManagement.resultOf(answer.body(), Boolean.TRUE.equals(succeeded.scalar()), broker.name());
    }

    @Override
    boolean knowsDestinations() {
        if (obstacle == null) {
            try {
                call("broker", "getVersion");
                obstacle = "";
            } catch (Failure failure) {
                if (failure instanceof UnreachableException) {
                    throw failure;
                }
                obstacle = "this login cannot use " + ArtemisManagement.ADDRESS + " (" + failure.getMessage() + ")";
            }
        }
        return obstacle().isEmpty();
    }

    /** With the policy FAIL, the broker refuses other clients at once, and only withholds credit from these. */
    boolean isFullAndFailing(String address) {
        return knowsDestinations()
                && management
                        .settings(address)
                        .json()
                        .path("addressFullMessagePolicy")
                        .asText()
                        .equals("FAIL")
                && call("address." + address, "getAddressLimitPercent").asInt() >= 100;
    }

    private String obstacle() {
        return requireNonNullElse(obstacle, "");
    }

    @Override
    Destination canonical(Destination destination) {
        return destination.holdsMessages() ? ArtemisQueue.canonical(destination) : destination;
    }

    @Override
    LinkDestination.Finder destinations(PublishRequest request, Runnable flush) {
        Duration delay = Schedules.delay(request.options());
        return to -> {
            refuseExchange(to);
            ArtemisQueue.requireNoWildcard(to.name());
            if (!to.holdsMessages()) {
                return new ArtemisDestination(this, targetAt(to.name(), to), delay, null);
            }
            if (!knowsDestinations()) {
                DestinationFacts.unknown(obstacle()).require(to, request);
                return new ArtemisDestination(this, targetAt(to.name(), to), delay, null);
            }
            Optional<ArtemisQueue> found = management.queue(canonical(to).name());
            if (found.isEmpty() && request.create()) {
                return new ArtemisDestination(this, targetAt(to.name(), to), delay, null);
            }
            ArtemisQueue queue = found.orElseThrow(() -> missing(to));
            queue.requireOpen();
            if (DestinationFacts.matters(request)) {
                management.arrival(queue, request.notices()).require(to, request);
            }
            return destination(
                    queue,
                    to,
                    delay,
                    DestinationFacts.matters(request) || (!queue.filter().isEmpty() && !request.force()));
        };
    }

    /** @param counted its filter, or a setting that mqsh cannot see, may drop what the broker accepts */
    private LinkDestination destination(ArtemisQueue queue, Destination to, Duration delay, boolean counted) {
        boolean plain = queue.address().equals(queue.name())
                && !queue.is(ArtemisQueue.Trait.MULTICAST)
                && management.queuesOf(queue.address()).size() == 1;
        EnqueueCount count = counted && !management.isClustered(queue.address())
                ? new EnqueueCount(to, () -> management.added(queue.name()))
                : null;
        return new ArtemisDestination(
                this, targetAt(plain ? queue.name() : qualified(queue), kindOf(queue)), delay, count);
    }

    @Override
    LinkOrigin queue(ReadRequest request) {
        refuseOffset(request);
        if (!knowsDestinations()) {
            if (!request.force()) {
                throw new RefusedException(
                                "reading creates a missing queue on Artemis, and some queues drop their messages when"
                                        + " the last consumer leaves. mqsh cannot tell what " + request.from() + " is: "
                                        + obstacle())
                        .and("Use artemis://, or add --force");
            }
            return request.mode().takes()
                    ? consumer(sourceAt(request.from().name(), "queue"), AddressSettings.USUAL, null)
                    : super.queue(request);
        }
        ArtemisQueue queue =
                management.queue(canonical(request.from()).name()).orElseThrow(() -> missing(request.from()));
        boolean own = queue.address().equals(queue.name()) && !queue.is(ArtemisQueue.Trait.MULTICAST);
        var terminus = sourceAt(
                own ? queue.name() : qualified(queue), queue.is(ArtemisQueue.Trait.MULTICAST) ? "topic" : "queue");
        if (!request.mode().takes()) {
            return browser(terminus, () -> ready(queue));
        }
        if (queue.is(ArtemisQueue.Trait.NON_DESTRUCTIVE) && !request.force()) {
            throw broker.cannot(
                    "remove messages from " + request.from() + ", which is non-destructive. Use peek, dump or copy");
        }
        AddressSettings settings = management.settings(queue.address());
        ReadSafety.require(request, new SourceFacts(settings.attempts(true), queue.hazards(), ""));
        return consumer(terminus, settings, queue);
    }

    private LinkOrigin consumer(
            org.apache.qpid.protonj2.types.messaging.Source terminus,
            AddressSettings settings,
            @Nullable ArtemisQueue queue) {
        Attempts attempts = settings.attempts(true);
        return new LinkOrigin(terminus, LinkOrigin.Delivering.MOVES) {
            @Override
            Attempts attempts() {
                return attempts;
            }

            @Override
            OptionalLong ready() {
                return queue == null ? OptionalLong.empty() : ArtemisPeer.this.ready(queue);
            }

            @Override
            OptionalLong consumers() {
                return queue == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(row(queue).path("consumerCount").asLong());
            }
        };
    }

    private OptionalLong ready(ArtemisQueue queue) {
        return OptionalLong.of(ArtemisManagement.readyIn(row(queue)));
    }

    private JsonNode row(ArtemisQueue queue) {
        return management
                .row(queue.name())
                .orElseThrow(() -> new NotFoundException("queue '" + queue.name() + "' was deleted"));
    }

    private static String qualified(ArtemisQueue queue) {
        return queue.address() + "::" + queue.name();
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
