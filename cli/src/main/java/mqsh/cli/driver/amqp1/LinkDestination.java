package mqsh.cli.driver.amqp1;

import java.util.List;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/** A publisher's destination: its address, and how this kind of broker's outcomes are to be read. */
class LinkDestination {
    /** Resolves destinations for one publisher. It fails for one that is missing or unsafe. */
    interface Finder {
        LinkDestination find(Destination to);
    }

    final Target target;

    LinkDestination(Target target) {
        this.target = target;
    }

    /** Called before a known number of messages is sent. Fails if they would not fit. */
    void expect(long messages) {}

    /** Returns the message in the form to send, or fails if it must not be sent. */
    Message admit(Message message) {
        return message;
    }

    /** Called when the broker gives no credit. Fails if the destination is known to be full. */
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

    /** Rewords the broker's refusal of the link, where more can be said. */
    Failure explain(Failure refusal) {
        return refusal;
    }
}
