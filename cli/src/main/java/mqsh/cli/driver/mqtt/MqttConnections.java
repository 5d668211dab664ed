package mqsh.cli.driver.mqtt;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one broker. Each reader has its own, and publishers reuse idle ones. If the URL has a {@code
 * clientId}, only one connection can exist at a time, so a publisher shares the reader's.
 */
final class MqttConnections {
    private final MqttEndpoint endpoint;
    private final Environment environment;
    private final ArrayDeque<MqttClientConnection> idle = new ArrayDeque<>();
    private @Nullable MqttClientConnection onlyReader;

    MqttConnections(MqttEndpoint endpoint, Environment environment) {
        this.environment = environment;
        this.endpoint = endpoint;
    }

    MqttClientConnection forSending(Consumer<String> notices) {
        synchronized (this) {
            if (onlyReader != null && onlyReader.loss() == null) {
                return onlyReader;
            }
            for (MqttClientConnection kept; (kept = idle.poll()) != null; ) {
                if (kept.loss() == null) {
                    return kept;
                }
            }
        }
        String clientId = endpoint.clientId();
        MqttClientConnection connection =
                clientId == null ? endpoint.dial(ClientIdentity.fresh(), 1) : connectKeepingSession(clientId, 1);
        if (connection.identity.persistentSession()) {
            rescuing(connection, notices);
        }
        connection.inbox.close();
        return connection;
    }

    /**
     * Makes the connection save its unread QoS 0 messages, for a session or a shared subscription, where no one else
     * gets them.
     */
    Qos0Rescue rescuing(MqttClientConnection connection, Consumer<String> notices) {
        Qos0Rescue rescue = new Qos0Rescue(environment, notices);
        connection.inbox.rescueTo(rescue);
        return rescue;
    }

    /**
     * Takes back a publisher's connection. One with unconfirmed messages is closed, since their PUBACKs could still
     * come.
     */
    @SuppressWarnings("ReferenceEquality")
    synchronized void release(MqttClientConnection connection, boolean settled) {
        if (connection == onlyReader) {
            return;
        }
        if (settled) {
            idle.add(connection);
        } else {
            connection.abandon();
        }
    }

    /**
     * With {@code mayBeOthers} the identifier may be an application's: an existing session is resumed, and otherwise
     * none is created.
     */
    MqttClientConnection forReading(ClientIdentity identity, boolean mayBeOthers, int window) {
        boolean only = identity.clientId().equals(endpoint.clientId());
        if (only) {
            synchronized (this) {
                if (onlyReader != null && onlyReader.loss() == null) {
                    throw new RefusedException("another command is reading as '" + identity.clientId()
                            + "', and a broker allows one connection for each client identifier");
                }
            }
            close();
        }
        MqttClientConnection connection =
                mayBeOthers ? connectKeepingSession(identity.clientId(), window) : endpoint.dial(identity, window);
        synchronized (this) {
            onlyReader = only ? connection : onlyReader;
        }
        return connection;
    }

    /** Closes the connection, and ends its session. */
    void endSession(MqttClientConnection connection) {
        connection.close();
        endpoint.dial(connection.identity.withCleanStart(), 1).close();
    }

    void close() {
        List<MqttClientConnection> kept;
        synchronized (this) {
            kept = List.copyOf(idle);
            idle.clear();
        }
        kept.forEach(MqttClientConnection::close);
    }

    /**
     * Connects without ending or creating a session. Only connecting shows whether one exists, so it first tries to
     * resume.
     */
    private MqttClientConnection connectKeepingSession(String clientId, int window) {
        MqttClientConnection connection = endpoint.dial(new ClientIdentity(clientId, true), window);
        if (connection.hadSession()) {
            return connection;
        }
        connection.close();
        return endpoint.dial(connection.identity.withCleanStart(), window);
    }
}
