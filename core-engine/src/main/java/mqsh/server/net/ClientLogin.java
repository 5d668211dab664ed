package mqsh.server.net;

import mqsh.broker.access.Users;
import mqsh.model.account.User;
import org.jspecify.annotations.Nullable;

/**
 * Whom a STOMP or MQTT client logs in as: the user it gives, else the one that its certificate names, else guest.
 *
 * @param password null if the certificate is the proof
 */
public record ClientLogin(String name, @Nullable String password) {
    public static ClientLogin anonymous(SocketEnds ends) {
        String certified = ends.certifiedName();
        return certified == null ? new ClientLogin(Users.GUEST, Users.GUEST) : new ClientLogin(certified, null);
    }

    /** Null if the broker refuses the login. */
    public @Nullable User authenticate(Users users, SocketEnds ends) {
        return password == null
                ? users.identify(name, ends.isLoopback())
                : users.authenticate(name, password, ends.isLoopback());
    }

    /** Without the password. */
    @Override
    public String toString() {
        return name;
    }
}
