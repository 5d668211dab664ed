package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;

/**
 * ActiveMQ accepts an ACK only while its subscription exists, and counts a failed delivery for each message that an
 * UNSUBSCRIBE requeues.
 */
final class ActiveMqSubscription extends JmsSubscription {
    private static final String WINDOW = "activemq.prefetchSize";

    private final String path;

    ActiveMqSubscription(StompClientConnection connection, ReadRequest request, Frame subscribe) {
        super(connection, request, subscribe);
        this.path = subscribe.required(Frame.DESTINATION);
    }

    @Override
    Map.Entry<String, String> windowHeader(int messages) {
        return Map.entry(WINDOW, String.valueOf(messages));
    }

    @Override
    boolean takesExactly() {
        return true;
    }

    @Override
    void halt() {
        super.halt();
        awaitStragglers();
    }

    /**
     * Subscribes an exclusive consumer with a prefetch of 0 first. While that exists, the ACKs bring no new messages.
     */
    @Override
    void end(List<Frame> unsubscribes) {
        String gate = connection.newId();
        Frame shut = Frame.of(Command.SUBSCRIBE, "id", gate, Frame.DESTINATION, path, "ack", "client-individual");
        shut.headers().putAll(Map.of(WINDOW, "0", "activemq.exclusive", "true"));
        connection.send(shut);
        sendAll();
        unsubscribes.forEach(connection::send);
        connection.send(Frame.of(Command.UNSUBSCRIBE, "id", gate));
    }
}
