package mqsh.cli.driver.stomp;

import java.util.function.Consumer;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import org.jspecify.annotations.Nullable;

/** Shows an ActiveMQ queue's messages, those in flight too, and costs them nothing. Each browse pages some more in. */
record ActiveMqBrowser(StompLinks links, String path) {
    /** Returns how many it showed, which is {@code most} if there may be more. */
    int browse(@Nullable String selector, int most, Consumer<Frame> each) {
        return links.ask(link -> {
            String id = link.newId();
            Frame browse = Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, path, "browser", "true");
            // Nothing is ever acknowledged, and the end is announced only while the window has room.
            browse.headers().put("ack", "client-individual");
            browse.headers().put("activemq.prefetchSize", String.valueOf(most + 1));
            if (selector != null) {
                browse.headers().put("selector", selector);
            }
            FrameBuffer inbox = new FrameBuffer();
            link.arrivals.deliverTo(inbox, id);
            link.send(browse);
            int shown = 0;
            for (; shown < most; shown++) {
                Frame frame = link.await(inbox, "SUBSCRIBE");
                if ("end".equals(frame.header("browser")) && "0".equals(frame.header("message-id"))) {
                    break;
                }
                each.accept(frame);
            }
            link.arrivals.forget(inbox);
            link.call(Frame.of(Command.UNSUBSCRIBE, "id", id));
            return shown;
        });
    }
}
