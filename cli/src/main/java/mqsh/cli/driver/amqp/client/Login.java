package mqsh.cli.driver.amqp.client;

/**
 * What a client asks for when it connects.
 *
 * @param external whether the certificate logs in, in place of the user and password
 * @param heartbeatSeconds 0 leaves it to the broker
 */
public record Login(String user, String password, boolean external, String vhost, int heartbeatSeconds) {
    /** Without the password. */
    @Override
    public String toString() {
        return user + " on " + vhost;
    }
}
