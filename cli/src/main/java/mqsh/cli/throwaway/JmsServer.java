package mqsh.cli.throwaway;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A vendor's broker. Nothing of it is kept after {@link #close}. */
public interface JmsServer extends AutoCloseable {
    /**
     * Where it listens, and who may log in. Port 0 is a free one.
     *
     * @param demandsLogin otherwise the broker admits any login or none, as an embedded one does
     */
    record Settings(InetAddress host, Ports ports, String user, String password, boolean demandsLogin) {
        public boolean admits(@Nullable String name, @Nullable String secret) {
            return user.equals(name)
                    && secret != null
                    && MessageDigest.isEqual(password.getBytes(UTF_8), secret.getBytes(UTF_8));
        }
    }

    record Ports(int jms, int stomp, int http) {}

    /** Returns the ports in use once the broker is ready for clients. Close the broker even if this fails. */
    Ports start(Settings settings) throws Exception;

    @Override
    void close();
}
