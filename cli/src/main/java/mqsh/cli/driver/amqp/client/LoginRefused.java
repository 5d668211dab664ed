package mqsh.cli.driver.amqp.client;

import java.io.IOException;

/** The broker does not accept the user, the password, or the way of logging in. */
public final class LoginRefused extends IOException {
    private static final long serialVersionUID = 1;

    LoginRefused(String why) {
        super(why);
    }
}
