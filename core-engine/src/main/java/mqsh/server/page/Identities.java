package mqsh.server.page;

import java.util.UUID;
import mqsh.broker.error.ReplyCode;

/**
 * Tells a queue or an exchange from a later one of the same name, even across a restart. The page sends the identity
 * back with a change, so that the change applies only to what the user saw.
 */
final class Identities {
    private static final String PROCESS = UUID.randomUUID().toString();

    private Identities() {}

    static String of(Object queueOrExchange) {
        return PROCESS + System.identityHashCode(queueOrExchange);
    }

    /** Refuses unless the request carries this object's identity. */
    static void require(PageRequest request, String kind, Object queueOrExchange) {
        if (!request.text("identity").equals(of(queueOrExchange))) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "the " + kind + " was declared again or the broker restarted, so nothing was done");
        }
    }
}
