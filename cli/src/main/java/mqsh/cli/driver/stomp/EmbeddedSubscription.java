package mqsh.cli.driver.stomp;

import java.time.Duration;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;

/** The embedded broker deals with each frame before the next, and takes an ACK or a NACK after the UNSUBSCRIBE. */
final class EmbeddedSubscription extends ReplacingSubscription {
    EmbeddedSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe) {
        super(connection, request, subscribe, 0);
    }

    @Override
    Frame[] ending(String id) {
        return new Frame[] {Frame.of(Command.UNSUBSCRIBE, "id", id)};
    }

    @Override
    int consumers() {
        return isStopped() ? 0 : 1;
    }

    @Override
    void halt() {
        connection.call(ending(current()));
    }

    @Override
    void leave() {
        stop();
        sendAll();
        while (next(Duration.ZERO) != null) {
            // Each is now held, and so among those that are left.
        }
        for (Acknowledgements.Handle left : acknowledgements.left()) {
            connection.send(acknowledgements.frame(Command.NACK, left));
        }
    }
}
