package mqsh.cli.resident;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.driver.Connections;
import mqsh.cli.driver.http.WebClient;
import mqsh.cli.driver.net.BlockingCall;
import mqsh.cli.support.Deadline;

/** The connections that commands have left for the next with the same login. One command at a time has each. */
final class KeptConnections {
    /** Counted from when it was opened, so that a revoked password stops working however busy the script is. */
    static final Duration LIFE = Duration.ofSeconds(3);

    /** The longest wait for a connection to close, so that a slow broker delays no command. */
    private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(200);

    record Kept(List<Object> login, Connections connections, Deadline end) {}

    private final List<Kept> idle = new ArrayList<>();

    Kept take(List<Object> login, Connections otherwise) {
        synchronized (idle) {
            for (int i = idle.size() - 1; i >= 0; i--) {
                if (idle.get(i).login().equals(login) && !idle.get(i).end().passed()) {
                    return idle.remove(i);
                }
            }
        }
        // HTTP connections share one pool, which would not notice that a certificate file has changed.
        WebClient.closeIdle();
        return new Kept(login, otherwise, Deadline.after(LIFE));
    }

    void keep(Kept kept) {
        synchronized (idle) {
            idle.add(kept);
        }
    }

    void closeExpired() {
        close(kept -> kept.end().passed());
    }

    /** Called before a command that could list these connections or revoke their permissions. */
    void closeAll() {
        close(kept -> true);
    }

    private void close(Predicate<Kept> which) {
        List<Kept> closing;
        boolean noneLeft;
        synchronized (idle) {
            closing = idle.stream().filter(which).toList();
            idle.removeIf(kept -> closing.contains(kept));
            noneLeft = idle.isEmpty();
        }
        if (noneLeft || !closing.isEmpty()) {
            WebClient.closeIdle();
        }
        closing.forEach(kept -> BlockingCall.close(kept.connections(), CLOSE_TIMEOUT));
    }
}
