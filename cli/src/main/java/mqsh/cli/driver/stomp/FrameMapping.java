package mqsh.cli.driver.stomp;

import java.util.LinkedHashMap;
import java.util.Map;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.error.UnsupportedException;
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
import mqsh.stomp.StompVersion;

/** Converts between messages and frames, with RabbitMQ's header names for the properties. */
class FrameMapping {
    final StompBroker broker;

    FrameMapping(StompBroker broker) {
        this.broker = broker;
    }

    final Frame frame(Message given, StompRoute route, StompVersion version, PublishRequest request, LossGuard losses) {
        Message message = outgoing(given, request);
        message.properties().headers().entries().forEach((name, value) -> {
            if (MessageHeaders.isReserved(name)) {
                throw new UnsupportedException("STOMP cannot carry a header named '" + name
                        + "', which has a meaning of its own there. Rename it, or use the option for that property");
            }
            if (value.type() != FieldType.STRING) {
                losses.refuseIfResentElseWarn("the type of the header '" + name + "'", "STOMP headers are text");
            }
        });
        if (message.properties().has(Property.CLUSTER_ID)) {
            losses.refuseIfResentElseWarn("the property cluster_id", "STOMP has no header for it");
        }
        Map<String, String> headers = new LinkedHashMap<>(route.address());
        MessageHeaders.write(message.properties(), headers::putIfAbsent);
        adapt(headers, message, request, losses);
        headers.forEach((name, value) -> {
            if (!FrameEncoder.carries(version, name, value)) {
                throw new UnsupportedException(
                        "STOMP " + version + " cannot carry the control character in the header '" + name + "'");
            }
        });
        return new Frame(Command.SEND, headers, message.body());
    }

    Message outgoing(Message message, PublishRequest request) {
        return message;
    }

    /** Completes the headers of a SEND. */
    void adapt(Map<String, String> headers, Message message, PublishRequest request, LossGuard losses) {
        if (request.options().has(DriverOption.BODY_TYPE)) {
            throw broker.cannot("use --body-type, which is for ActiveMQ and Artemis. Leave it out");
        }
        headers.put(Frame.CONTENT_LENGTH, String.valueOf(message.body().length));
    }

    final Message message(Frame frame) {
        Map<String, String> headers = new LinkedHashMap<>(frame.headers());
        restore(headers, frame);
        String path = frame.header(Frame.DESTINATION, "");
        Destination to = path.matches("/(queue|topic)/.+") ? Destination.parse(path) : new Destination.Path(path);
        return addressed(to, properties(headers), frame.body());
    }

    /** The reverse of {@link #adapt}. */
    void restore(Map<String, String> headers, Frame frame) {
        headers.computeIfPresent(
                MessageHeaders.REPLY_TO,
                (name, path) -> path.startsWith(Paths.REPLY_QUEUE) ? path.substring(Paths.REPLY_QUEUE.length()) : path);
    }

    Message addressed(Destination to, MessageProperties properties, byte[] body) {
        return new Message("", to.name(), properties, body);
    }

    /**
     * If a header has a property's name but an invalid value, as in {@code priority:high}, all headers are kept as
     * plain headers.
     */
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
}
