package mqsh.cli.driver.stomp;

import java.util.List;
import java.util.Map;
import mqsh.cli.driver.ReadRequest;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;

/** ActiveMQ takes an ACK only while its subscription lasts, and charges for each message that one returns. */
final class ActiveMqSubscription extends JmsSubscription {
    private static final String WINDOW = "activemq.prefetchSize";

    private final String path;

    ActiveMqSubscription(StompLink link, ReadRequest request, Frame subscribe) {
        super(link, request, subscribe);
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

    /** For the length of these few frames, an exclusive consumer that wants no message keeps the queue from handing out any. */
    @Override
    void end(List<Frame> unsubscribes) {
        String gate = link.newId();
        Frame shut = Frame.of(Command.SUBSCRIBE, "id", gate, Frame.DESTINATION, path, "ack", "client-individual");
        shut.headers().putAll(Map.of(WINDOW, "0", "activemq.exclusive", "true"));
        link.send(shut);
        sendAll();
        unsubscribes.forEach(link::send);
        link.send(Frame.of(Command.UNSUBSCRIBE, "id", gate));
    }
}
