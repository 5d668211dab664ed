package mqsh.broker.session;

import mqsh.broker.error.BrokerException;
import mqsh.model.FieldTable;
import org.jspecify.annotations.Nullable;

/** A client's connection, as the broker sees it. Each protocol implements it. */
public interface Transport {
    /** Unique among open connections, such as {@code 127.0.0.1:50000 -> 127.0.0.1:5672}. */
    String name();

    /** Facts for the management API, under its field names: {@code protocol}, {@code peer_host} and so on. */
    FieldTable details();

    /** The broker has closed the client. Send it the reason, and close the socket. */
    void disconnected(BrokerException why);

    /**
     * The alarm that {@link Client#blockIfAlarmed()} reported has cleared. The transport must not publish during this
     * call.
     */
    void unblocked();

    /** A declaration that waited in {@link Client#whenDeclared} has been answered, so the next request may be read. */
    default void declared() {}

    /** An MQTT client's id, which is unique in its virtual host. Null for other protocols. */
    default @Nullable String clientId() {
        return null;
    }

    /** True for a request of the management API, which is exempt from the limits on connections and channels. */
    default boolean isOneRequest() {
        return false;
    }

    /** False for a protocol whose sessions RabbitMQ does not list or limit as channels. */
    default boolean hasChannels() {
        return true;
    }
}
