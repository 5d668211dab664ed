package mqsh.cli.driver.stomp;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Losses;
import mqsh.cli.support.Failure;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.Utf8;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.MessageHeaders;
import mqsh.stomp.Paths;
import mqsh.stomp.Version;

/** Between messages and frames. JMS brokers count time in milliseconds since 1970, and name their own message ids. */
final class Translation {
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private Translation() {}

    static Frame frame(Message message, String path, Dialect dialect, Version version, Losses losses) {
        message.properties().headers().entries().forEach((name, value) -> {
            if (MessageHeaders.isReserved(name)) {
                throw Failure.unsupported("STOMP cannot carry a header named '" + name
                        + "', which has a meaning of its own there. Rename it, or use the option for that property");
            }
            if (value.type() != FieldType.STRING) {
                losses.loseUnlessResent("the type of the header '" + name + "'", "STOMP headers are text");
            }
        });
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put(Frame.DESTINATION, path);
        MessageHeaders.write(message.properties(), headers::put);
        if (dialect.isJms()) {
            toJms(headers, dialect);
        }
        if (dialect == Dialect.ARTEMIS
                && headers.containsKey(DUPLICATE_ID)
                && losses.loseIfResent(
                        "the header '" + DUPLICATE_ID + "'", "it confirms and drops a message whose id it has seen")) {
            headers.remove(DUPLICATE_ID);
        }
        // To a JMS broker, a content-length makes a BytesMessage and its absence a TextMessage. An empty one of those
        // could not be told from a message whose body the broker leaves out.
        String text = dialect.isJms() ? Utf8.decodeOrNull(message.body()) : null;
        if (text == null || text.indexOf(0) >= 0 || text.isEmpty()) {
            headers.put(Frame.CONTENT_LENGTH, String.valueOf(message.body().length));
        }
        headers.forEach((name, value) -> {
            if (!FrameEncoder.carries(version, name, value)) {
                throw Failure.unsupported(
                        "STOMP " + version + " cannot carry the control character in the header '" + name + "'");
            }
        });
        return new Frame(Command.SEND, headers, message.body());
    }

    static Message message(Frame frame, Dialect dialect) {
        Map<String, String> headers = new LinkedHashMap<>(frame.headers());
        if (dialect.isJms()) {
            fromJms(headers);
        }
        headers.computeIfPresent(
                MessageHeaders.REPLY_TO,
                (name, path) -> path.startsWith(Paths.REPLY_QUEUE) ? path.substring(Paths.REPLY_QUEUE.length()) : path);
        MessageProperties properties = properties(headers);
        String path = frame.header(Frame.DESTINATION, "");
        Destination to = dialect.understand(
                path.matches("/(queue|topic)/.+") ? Destination.parse(path) : new Destination.Path(path));
        if (to instanceof Destination.Exchange exchange) {
            return new Message(exchange.name(), exchange.key(), properties, frame.body());
        }
        return dialect.hasExchanges()
                ? new Message(
                        to instanceof Destination.Topic ? "amq.topic" : "",
                        Paths.unescape(to.name()),
                        properties,
                        frame.body())
                : new Message("", to.name(), properties, frame.body());
    }

    /**
     * A JMS broker sends whatever is no BytesMessage as text. Of a map, stream or object that leaves nothing, or on Artemis
     * a few NULs, whose length it gives as the last header and not among the first as for bytes.
     */
    static boolean mayHaveLostBody(Frame frame, Dialect dialect) {
        if (frame.body().length == 0) {
            return dialect.isJms() && frame.header(Frame.CONTENT_LENGTH) == null;
        }
        return dialect == Dialect.ARTEMIS
                && frame.body()[0] == 0
                && List.copyOf(frame.headers().keySet()).indexOf(Frame.CONTENT_LENGTH)
                        == frame.headers().size() - 1;
    }

    /** A sender may mean something else by a property's name, as in {@code priority:high}. All then stay headers. */
    private static MessageProperties properties(Map<String, String> headers) {
        try {
            return MessageHeaders.read(headers);
        } catch (InvalidValueException notProperties) {
            FieldTable.Builder table = FieldTable.builder();
            headers.forEach(
                    (name, value) -> table.put(Utf8.fitsShortString(name) ? name : name.substring(0, 80), value));
            return MessageProperties.NONE.with(Property.HEADERS, table.build());
        }
    }

    private static void toJms(Map<String, String> headers, Dialect dialect) {
        headers.remove("timestamp");
        String ttl = headers.remove("expiration");
        if (ttl != null && ttl.matches("\\d{1,15}")) {
            headers.put("expires", String.valueOf(System.currentTimeMillis() + Long.parseLong(ttl)));
        }
        if (dialect == Dialect.ACTIVEMQ) {
            headers.computeIfPresent(
                    MessageHeaders.REPLY_TO,
                    (name, address) -> address.isEmpty() ? null : dialect.path(Destination.parse(address)));
        }
    }

    private static void fromJms(Map<String, String> headers) {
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
        // Artemis reports how it routed the message.
        headers.remove("destination-type");
    }
}
