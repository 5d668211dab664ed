package mqsh.cli.driver.stomp;

import java.util.function.Consumer;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/**
 * Browses an ActiveMQ queue, including the messages that consumers hold, without using up delivery attempts. Each
 * browse makes the broker load more messages from its store.
 */
record ActiveMqBrowser(StompConnections connections, String path) {
    /** Passes at most {@code most} messages to {@code each}, and returns how many. */
    int browse(@Nullable String selector, int most, Consumer<Frame> each) {
        return connections.ask(connection -> {
            String id = connection.newId();
            Frame browse = Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, path, "browser", "true");
            // The browser acknowledges nothing, and ActiveMQ sends the end marker only if the prefetch has room for it.
            browse.headers().put("ack", "client-individual");
            browse.headers().put("activemq.prefetchSize", String.valueOf(most + 1));
            if (selector != null) {
                browse.headers().put("selector", selector);
            }
            FrameBuffer inbox = new FrameBuffer();
            connection.arrivals.deliverTo(inbox, id);
            connection.send(browse);
            int shown = 0;
            for (; shown < most; shown++) {
                Frame frame = connection.await(inbox, "SUBSCRIBE");
                if ("end".equals(frame.header("browser")) && "0".equals(frame.header("message-id"))) {
                    break;
                }
                each.accept(frame);
            }
            connection.arrivals.forget(inbox);
            connection.call(Frame.of(Command.UNSUBSCRIBE, "id", id));
            return shown;
        });
    }
}
