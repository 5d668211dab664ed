package mqsh.server.stomp;

import static java.util.Objects.requireNonNull;

import java.util.Base64;
import java.util.function.Consumer;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.ConsumeRequest;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Settlement;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;
import mqsh.stomp.StompVersion;
import org.jspecify.annotations.Nullable;

/** One subscription. It has a session to itself, so that a cumulative ACK covers its own messages and no others. */
final class Subscriber implements SessionListener {
    enum Ack {
        AUTO,
        CUMULATIVE,
        INDIVIDUAL;

        static Ack parse(String header) {
            return switch (header) {
                case "auto" -> AUTO;
                case "client" -> CUMULATIVE;
                case "client-individual" -> INDIVIDUAL;
                default ->
                    throw new InvalidValueException(
                            "the ack header must be auto, client or client-individual, not '" + header + "'");
            };
        }
    }

    /** {@code path} is the destination as the client wrote it. */
    record Terms(String id, String path, StompAddress address, String queue, Ack ack, boolean wantsAmqpProperties) {}

    final Terms terms;
    /** A message's id is this prefix followed by its delivery tag. */
    final String idPrefix;

    private final StompWriter out;
    private final Consumer<String> fail;
    private @Nullable ClientSession session;
    private @Nullable String consumerTag;

    Subscriber(Terms terms, String idPrefix, StompWriter out, Consumer<String> fail) {
        this.terms = terms;
        this.idPrefix = idPrefix;
        this.out = out;
        this.fail = fail;
    }

    void start(ClientSession own, int prefetch, ConsumeRequest request) {
        session = own;
        own.consumers().setPrefetch(prefetch, false);
        consumerTag = own.consumers().consume(request);
    }

    void cancel() {
        requireNonNull(session).consumers().cancel(requireNonNull(consumerTag));
        consumerTag = null;
    }

    void settle(long tag, Settlement settlement) {
        requireNonNull(session).consumers().settle(tag, terms.ack() == Ack.CUMULATIVE, settlement);
    }

    /** Closes the session, and returns true, if the subscription is cancelled and all its messages are settled. */
    boolean closeIfDone() {
        ClientSession own = requireNonNull(session);
        boolean done = consumerTag == null && own.consumers().unacknowledgedCount() == 0;
        if (done) {
            own.close();
        }
        return done;
    }

    @Override
    public boolean hasRoom() {
        return out.hasRoom();
    }

    @Override
    public void deliver(String consumer, long deliveryTag, boolean redelivered, Message message) {
        out.send(
                Command.MESSAGE, frame -> headers(frame, idPrefix + deliveryTag, redelivered, message), message.body());
    }

    @Override
    public void cancelled(String consumer) {
        fail.accept("NOT_FOUND - the queue '" + terms.queue() + "' of subscription '" + terms.id() + "' was deleted");
    }

    private void headers(FrameEncoder frame, String messageId, boolean redelivered, Message message) {
        frame.header("subscription", terms.id())
                .header(Frame.DESTINATION, destination(message))
                .header("message-id", messageId)
                .header("redelivered", String.valueOf(redelivered));
        if (terms.ack() != Ack.AUTO && out.version == StompVersion.V1_2) {
            frame.header("ack", messageId);
        }
        if (terms.wantsAmqpProperties()) {
            frame.header(
                    MessageHeaders.AMQP_PROPERTIES,
                    Base64.getEncoder().encodeToString(message.properties().encoded()));
        }
        MessageHeaders.write(message.properties(), (name, value) -> {
            boolean queueName = name.equals(MessageHeaders.REPLY_TO) && !value.startsWith("/");
            frame.header(name, queueName ? Paths.REPLY_QUEUE + value : value);
        });
        frame.header(Frame.CONTENT_LENGTH, String.valueOf(message.body().length));
    }

    /** Spring's clients expect the destination that they subscribed to, and RabbitMQ's the one it was published to. */
    private String destination(Message message) {
        return switch (terms.address().kind()) {
            case APPLICATION, USER -> terms.path();
            default ->
                terms.address().kind() == StompAddress.Kind.TOPIC
                                && message.routingKey().equals(terms.address().key())
                        ? terms.path()
                        : Paths.of(message.exchange(), message.routingKey());
        };
    }
}
