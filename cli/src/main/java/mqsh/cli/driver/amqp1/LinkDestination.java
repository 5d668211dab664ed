package mqsh.cli.driver.amqp1;

import java.util.List;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** One destination of one publisher: its address, and what its broker's outcomes mean there. */
class LinkDestination {
    /** Finds each destination's destination for one publisher. It fails for a destination that is missing or unsafe. */
    interface Finder {
        LinkDestination find(Destination to);
    }

    final Target target;

    LinkDestination(Target target) {
        this.target = target;
    }

    /** Before a known number of messages. */
    void expect(long messages) {}

    /** The message as it is to be sent. Fails for one that must not be. */
    Message admit(Message message) {
        return message;
    }

    /** When the broker gives no credit: fails if it is known not to give any until someone makes room. */
    void requireRoom() {}

    /** For a dry run: fails if the broker is known to refuse or release this message. */
    void requireAccepted(Message message) {}

    /** Why the broker does not have a message that it released. Null if that is no error here. */
    @Nullable
    Failure released(Message message) {
        return new RefusedException("the broker released the message, and does not have it");
    }

    /** Whether an accepted message counts only after {@link #verify}. */
    boolean needsEvidence() {
        return false;
    }

    /** Fails unless the destination has these accepted messages. */
    void verify(List<Message> accepted) {}

    /** For a link that the broker refused. */
    Failure explain(Failure refusal) {
        return refusal;
    }
}
