package mqsh.cli.driver.mqtt;

import java.util.UUID;
import mqsh.cli.driver.admin.DurableSubscriptions;

/**
 * The client identifier of a connection, and how it treats that identifier's session. A broker disconnects any other
 * client with the same identifier.
 *
 * @param persistentSession resumes the identifier's session and keeps it afterwards; otherwise any such session is ended
 * @param mayRecur a later connection may use the same identifier
 */
record ClientIdentity(String clientId, boolean persistentSession, boolean mayRecur) {
    /** The standard requires every broker to accept identifiers of up to this many letters and digits. */
    private static final int PORTABLE_LENGTH = 23;

    ClientIdentity(String clientId, boolean persistentSession) {
        this(clientId, persistentSession, true);
    }

    static ClientIdentity fresh() {
        return new ClientIdentity(
                ("mqsh" + UUID.randomUUID()).replace("-", "").substring(0, PORTABLE_LENGTH), false, false);
    }

    static ClientIdentity of(DurableSubscriptions.Id subscription) {
        return new ClientIdentity(subscription.clientId() + "-" + subscription.name(), true);
    }

    ClientIdentity withCleanStart() {
        return new ClientIdentity(clientId, false);
    }
}
