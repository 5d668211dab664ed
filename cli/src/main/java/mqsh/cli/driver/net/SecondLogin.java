package mqsh.cli.driver.net;

import java.io.EOFException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Finds out why a server closed the connection during the login. ActiveMQ gives no reason if it refuses a login while it
 * is still setting that connection up. So a driver tries once more, and pauses between connecting and logging in.
 * That also gets past the rare SockJS session that Spring closes with status 1011 as soon as it has opened it.
 */
public final class SecondLogin {
    private static final Duration SET_UP = Duration.ofMillis(300);

    private SecondLogin() {}

    /** Whether the server closed or reset the connection. */
    public static boolean mayExplain(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof EOFException || cause instanceof SocketException);
    }

    public static void pause() {
        LockSupport.parkNanos(SET_UP.toNanos());
    }
}
