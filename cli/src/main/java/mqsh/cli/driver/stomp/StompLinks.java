package mqsh.cli.driver.stomp;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The connections to one server. Whatever sends or listens shares one session, since an application may answer that
 * session alone. A queue is read on a connection of its own: any refusal ends a connection, and that would cost each
 * message that it holds a delivery attempt.
 */
final class StompLinks {
    private final Supplier<StompLink> dial;
    private final AtomicReference<@Nullable StompLink> spare = new AtomicReference<>();
    private @Nullable StompLink session;

    StompLinks(Supplier<StompLink> dial) {
        this.dial = dial;
    }

    synchronized StompLink session() {
        if (session == null || !session.isOpen()) {
            session = take();
            session.share();
        }
        return session;
    }

    /** The caller's to close. */
    StompLink take() {
        StompLink link = spare.getAndSet(null);
        return link != null && link.isOpen() ? link : dial.get();
    }

    /** For a question whose refusal must harm nobody else. It leaves no subscription behind. */
    <T> T ask(Function<StompLink, T> question) {
        StompLink link = take();
        try {
            T answer = question.apply(link);
            if (!spare.compareAndSet(null, link)) {
                link.disconnect();
            }
            return answer;
        } catch (Failure failure) {
            link.drop();
            throw failure;
        }
    }

    synchronized void close() {
        for (StompLink link : new StompLink[] {session, spare.getAndSet(null)}) {
            if (link != null) {
                link.disconnect();
            }
        }
        session = null;
    }
}
