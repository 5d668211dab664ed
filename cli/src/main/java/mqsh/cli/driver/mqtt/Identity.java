package mqsh.cli.driver.mqtt;

import java.util.UUID;
import mqsh.cli.driver.DurableSubscriptions;

/**
 * Whom a connection says it is. A broker disconnects whoever else has the same identifier.
 *
 * @param lasting takes up the session of that identifier and leaves it behind; otherwise any such session is ended
 * @param recurs a later connection may go by the same identifier
 */
record Identity(String clientId, boolean lasting, boolean recurs) {
    /** Every broker must take so many letters and digits. */
    private static final int PORTABLE_LENGTH = 23;

    Identity(String clientId, boolean lasting) {
        this(clientId, lasting, true);
    }

    static Identity fresh() {
        return new Identity(("mqsh" + UUID.randomUUID()).replace("-", "").substring(0, PORTABLE_LENGTH), false, false);
    }

    static Identity of(DurableSubscriptions.Id subscription) {
        return new Identity(subscription.clientId() + "-" + subscription.name(), true);
    }

    Identity passing() {
        return new Identity(clientId, false);
    }
}
