package mqsh.cli.driver.stomp;

import java.util.Map;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.stomp.Frame;

/**
 * The mapping for ActiveMQ and Artemis. They give times in milliseconds since 1970, and assign their own message ids. A
 * frame with a content-length becomes a BytesMessage, and one without a TextMessage.
 */
abstract class JmsFrameMapping extends FrameMapping {
    /** The scheme of the broker's own protocol, which can read every kind of message. */
    private final String scheme;

    JmsFrameMapping(StompBroker broker, String scheme) {
        super(broker);
        this.scheme = scheme;
    }

    /** Whether the frame shows a BytesMessage. */
    abstract boolean isBytes(Frame frame);

    /** The broker sends every kind but a BytesMessage as text, so a map, stream or object message arrives empty. */
    boolean mayHaveLostBody(Frame frame) {
        return frame.body().length == 0 && !isBytes(frame);
    }

    final void requireBody(Frame frame, ReadRequest request) {
        if (!request.force() && mayHaveLostBody(frame)) {
            throw new RefusedException("the message " + frame.header("message-id", "")
                    + " came without a body, as a map, stream or object message does over STOMP. It was left in "
                    + request.from() + ". Use " + scheme + "://, or if it is only empty, add --force");
        }
    }

    @Override
    void adapt(Map<String, String> headers, Message message, PublishRequest request, LossGuard losses) {
        headers.remove("timestamp");
        String ttl = headers.remove("expiration");
        if (ttl != null && ttl.matches("\\d{1,15}")) {
            headers.put("expires", String.valueOf(System.currentTimeMillis() + Long.parseLong(ttl)));
        }
        headers.remove(BodyType.HEADER);
        if (!isText(message, request, losses)) {
            headers.put(Frame.CONTENT_LENGTH, String.valueOf(message.body().length));
        }
    }

    private boolean isText(Message message, PublishRequest request, LossGuard losses) {
        String text = Utf8.decodeOrNull(message.body());
        boolean fits = text != null && text.indexOf(0) < 0;
        BodyType chosen = request.options()
                .value(DriverOption.BODY_TYPE)
                .map(BodyType::chosen)
                .orElse(null);
        if (chosen == BodyType.MAP || chosen == BodyType.STREAM || (chosen == BodyType.TEXT && !fits)) {
            throw broker.cannot("make that kind of message over STOMP, which has only bytes, and UTF-8 text without a "
                    + "NUL. Use " + scheme + "://");
        }
        BodyType type = chosen != null ? chosen : BodyType.of(message, request);
        if (type != null && type != BodyType.TEXT && type != BodyType.BYTES) {
            losses.refuseUnlessForced("the body type '" + type.label() + "'", "STOMP has only text and bytes");
        }
        // A new message with an empty body is sent as bytes, since an empty text would look like a lost body when it is
        // read.
        return fits && type != BodyType.BYTES && (message.body().length > 0 || type != null || request.isResend());
    }

    @Override
    void restore(Map<String, String> headers, Frame frame) {
        String id = headers.get("message-id");
        if (id != null) {
            headers.putIfAbsent("amqp-message-id", id);
        }
        headers.computeIfPresent("timestamp", (name, millis) -> millis.replaceFirst("(?<=\\d)\\d{3}$", ""));
        String expires = headers.remove("expires");
        if (expires != null && expires.matches("[1-9]\\d{0,17}")) {
            headers.put(
                    "expiration", String.valueOf(Math.max(1, Long.parseLong(expires) - System.currentTimeMillis())));
        }
        if (isBytes(frame) && BodyType.usualFor(frame.body()) != BodyType.BYTES) {
            headers.put(BodyType.HEADER, BodyType.BYTES.label());
        }
    }
}
