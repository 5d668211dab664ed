package mqsh.cli.error;

import org.jspecify.annotations.Nullable;

/** The broker did not accept the user and password. */
public final class LoginRefusedException extends RefusedException {
    private static final long serialVersionUID = 1;

    /** @param user null or empty if the URL has no login */
    public LoginRefusedException(String broker, @Nullable String user, @Nullable Throwable cause) {
        super(
                broker
                        + (user == null || user.isEmpty()
                                ? " refused to connect without a login"
                                : " refused the login of '" + user + "'")
                        + ". Check the user and password in the URL"
                        + ("guest".equals(user) ? "; on RabbitMQ, guest works only from the broker's own machine" : ""),
                cause);
    }
}
