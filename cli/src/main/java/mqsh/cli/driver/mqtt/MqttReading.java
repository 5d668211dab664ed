package mqsh.cli.driver.mqtt;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption.RetainedHandlingPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.mqtt.Packets;
import mqsh.mqtt.Reason;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the client identifier for a reading command, connects and subscribes. It uses another client's identifier
 * only if the user names it.
 */
final class MqttReading {
    /** The largest window. Messages that were delivered but not taken come again later, marked as redelivered. */
    private static final int MAX_HELD = 1024;

    private final MqttEndpoint endpoint;
    private final MqttConnections connections;
    private final Environment environment;

    /** The filters whose backlog is being read. */
    private final List<String> draining = new CopyOnWriteArrayList<>();

    MqttReading(MqttEndpoint endpoint, MqttConnections connections, Environment environment) {
        this.endpoint = endpoint;
        this.connections = connections;
        this.environment = environment;
    }

    boolean isDraining(String topic) {
        return !draining.isEmpty() && draining.stream().anyMatch(filter -> Topics.mayMatch(filter, topic));
    }

    ClientIdentity identityOf(DurableSubscriptions.Id subscription) {
        String named = endpoint.clientId();
        return named == null ? ClientIdentity.of(subscription) : new ClientIdentity(named, true);
    }

    Source open(ReadRequest request) {
        String filter = Topics.toReadFrom(request.from(), endpoint.name());
        Optional<String> durable = request.options().value(DriverOption.DURABLE);
        Optional<String> owner = request.options().value(DriverOption.CLIENT_ID);
        if (durable.orElse("x").isEmpty() || owner.orElse("x").isEmpty()) {
            throw new UsageException("--durable and --client-id need a name");
        }
        if (durable.isEmpty() && owner.isPresent() && !request.force()) {
            throw new RefusedException(
                    "connecting as '" + owner.get() + "' would disconnect the client with that identifier"
                            + " and take its messages, and a broker cannot be asked whether there is one."
                            + " For a session of mqsh's own use --durable NAME, or add --force");
        }
        if (durable.isPresent()) {
            DurableSubscriptions.Id id =
                    new DurableSubscriptions.Id(owner.orElse(DurableSubscriptions.DEFAULT_CLIENT_ID), durable.get());
            requireAllTaken(request);
            return openPersistent(identityOf(id), request, filter);
        }
        return openTemporary(owner.orElse(endpoint.clientId()), request, filter);
    }

    private Source openPersistent(ClientIdentity identity, ReadRequest request, String filter) {
        SessionLock lock = request.force()
                ? SessionLock.NONE
                : SessionLock.take(endpoint.name(), identity.clientId(), environment);
        MqttClientConnection connection = null;
        try {
            connection = connections.forReading(identity, false, windowFor(request));
            Qos0Rescue rescue = connections.rescuing(connection, request.notices());
            if (request.span() != ReadRequest.Span.BACKLOG) {
                subscribe(connection, filter, RetainedHandlingPolicy.SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS, request);
                sayHowLongItLasts(connection, request);
                return new SessionSource(connection, request, filter, rescue, lock::release);
            }
            if (!connection.hadSession()) {
                connections.endSession(connection);
                throw new NotFoundException("no session '" + identity.clientId() + "' on " + endpoint.name()
                        + ": it has ended, or was never made. subscribe and receive make one, with --durable");
            }
            draining.add(filter);
            return new SessionSource(connection, request, filter, rescue, () -> {
                draining.remove(filter);
                lock.release();
            });
        } catch (Failure failure) {
            try {
                if (connection != null) {
                    connection.close();
                }
            } finally {
                lock.release();
            }
            throw failure;
        }
    }

    private Source openTemporary(@Nullable String named, ReadRequest request, String filter) {
        boolean shared = Topics.isShared(filter);
        if (shared) {
            requireAllTaken(request);
        }
        MqttClientConnection connection = connections.forReading(
                named == null ? ClientIdentity.fresh() : new ClientIdentity(named, false),
                named != null,
                shared ? windowFor(request) : Packets.MAX_UINT16);
        Qos0Rescue rescue = shared || connection.identity.persistentSession()
                ? connections.rescuing(connection, request.notices())
                : null;
        try {
            if (connection.identity.persistentSession()) {
                requireAllTaken(request);
                if (!request.force()) {
                    throw new RefusedException(
                            "the client '" + named + "' has a persistent session, whose messages this would"
                                    + " take. If that is meant, add --durable NAME");
                }
            }
            // An assertion is about new arrivals, so it does not ask for retained messages.
            boolean watching = request.span() == ReadRequest.Span.WATCH;
            subscribe(
                    connection,
                    filter,
                    watching ? RetainedHandlingPolicy.DONT_SEND_AT_SUBSCRIBE : RetainedHandlingPolicy.SEND_AT_SUBSCRIBE,
                    request);
        } catch (Failure failure) {
            connection.close();
            throw failure;
        }
        return rescue == null
                ? new TopicSource(connection)
                : new SessionSource(connection, request, filter, rescue, () -> {});
    }

    private void requireAllTaken(ReadRequest request) {
        if (request.mode() != ReadRequest.Mode.TAKE) {
            throw new UnsupportedException(endpoint.name() + " cannot leave in a subscription what a filter turns down."
                    + " Take all the messages with dump --take, and filter the file");
        }
    }

    private static int windowFor(ReadRequest request) {
        return (int) Math.min(request.limit(), MAX_HELD);
    }

    private void subscribe(
            MqttClientConnection connection, String filter, RetainedHandlingPolicy retained, ReadRequest request) {
        MqttSubscriptionOption options = connection.isVersion5()
                ? new MqttSubscriptionOption(MqttQoS.AT_LEAST_ONCE, false, true, retained)
                : MqttSubscriptionOption.onlyFromQos(MqttQoS.AT_LEAST_ONCE);
        CompletableFuture<MqttMessage> pending = connection.ask(packetId -> MqttMessageBuilders.subscribe()
                .messageId(packetId)
                .addSubscription(filter, options)
                .build());
        if (connection.await(pending) instanceof MqttSubAckMessage answer) {
            requireGranted(answer, request);
            return;
        }
        // A large backlog comes before the SUBACK, so reading starts now, and a refusal ends it later.
        var unused = pending.thenAccept(answer -> {
            try {
                requireGranted((MqttSubAckMessage) answer, request);
            } catch (RefusedException refused) {
                connection.end(refused);
            }
        });
    }

    private void requireGranted(MqttSubAckMessage answer, ReadRequest request) {
        List<Integer> codes = answer.payload().reasonCodes();
        int code = codes.isEmpty() ? Reason.UNSPECIFIED_ERROR.code() : codes.get(0);
        if (Reason.isFailure(code)) {
            throw new RefusedException(
                    endpoint.name() + " refused the subscription to " + request.from() + ": " + Reason.describe(code));
        }
        if (code == 0) {
            request.notices().accept("the broker grants only QoS 0, so it keeps no message once it has sent it");
        }
    }

    private static void sayHowLongItLasts(MqttClientConnection connection, ReadRequest request) {
        long seconds = connection.granted(MqttProperties.SESSION_EXPIRY_INTERVAL, Packets.MAX_UINT32);
        if (!connection.hadSession() && seconds < Packets.MAX_UINT32) {
            request.notices()
                    .accept("made the session '" + connection.identity.clientId()
                            + "'. The broker ends it, and drops its messages, after "
                            + Durations.format(Duration.ofSeconds(seconds)) + " without a reader");
        }
    }
}
