package mqsh.server.stomp;

import mqsh.broker.session.Client;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.stomp.Frame;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;
import org.jspecify.annotations.Nullable;

/** Converts a SEND frame to a message, and declares the queues that its destination and reply-to need. */
final class SendFrames {
    private final Client client;
    private final SpringPaths spring;
    private final Subscriptions subscriptions;
    private String lastPath = "";
    private @Nullable StompAddress lastAddress;

    SendFrames(Client client, SpringPaths spring, Subscriptions subscriptions) {
        this.client = client;
        this.spring = spring;
        this.subscriptions = subscriptions;
    }

    Message message(Frame frame) {
        StompAddress to = address(frame.required(Frame.DESTINATION));
        MessageProperties properties = MessageHeaders.read(frame.headers());
        if (to.kind() == StompAddress.Kind.QUEUE && client.vhost().queues().find(to.key()) == null) {
            client.declarations().declareQueue(QueueHeaders.shared(to.key(), frame));
        }
        String replyTo = frame.header(MessageHeaders.REPLY_TO);
        if (to.kind() == StompAddress.Kind.APPLICATION) {
            properties = properties.withHeader(MessageHeaders.SENDER, FieldValue.of(spring.sender()));
            replyTo = replyTo == null ? spring.defaultReplyTo(to.key()) : replyTo;
        }
        if (replyTo != null) {
            properties = properties.with(Property.REPLY_TO, FieldValue.of(forOthers(replyTo)));
        }
        return new Message(to.exchange(), to.key(), properties, frame.body());
    }

    private String forOthers(String replyTo) {
        if (replyTo.startsWith(Paths.TEMP_QUEUE)) {
            return subscriptions.temporaryQueue(replyTo);
        }
        return replyTo.startsWith(spring.prefixes().user()) && subscriptions.listensTo(replyTo)
                ? spring.forConnection(replyTo)
                : replyTo;
    }

    private StompAddress address(String path) {
        if (lastAddress == null || !path.equals(lastPath)) {
            lastAddress = spring.address(path);
            lastPath = path;
        }
        return lastAddress;
    }
}
