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

    /** The broker has closed the client: say why, and hang up. */
    void disconnected(BrokerException why);

    /** After {@link Client#blockIfAlarmed()} gave a reason: publishing may go on. It must not publish in this call. */
    void unblocked();

    /** After {@link Client#whenDeclared} had to wait: the next request may be read. */
    default void declared() {}

    /** The name that an MQTT client goes by, which is unique in its virtual host. */
    default @Nullable String clientId() {
        return null;
    }

    /** A request of the management API is no connection, and works when there are too many of those. */
    default boolean isOneRequest() {
        return false;
    }
}
