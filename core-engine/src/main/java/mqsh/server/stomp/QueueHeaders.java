package mqsh.server.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Utf8;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.stomp.Frame;

/** The queue that a frame's headers ask for, with RabbitMQ's defaults. */
final class QueueHeaders {
    private static final String SUBSCRIPTION = "stomp-subscription-";

    private QueueHeaders() {}

    /** The queue for {@code /queue/NAME}. */
    static QueueDefinition shared(String name, Frame frame) {
        return new QueueDefinition(
                checked(name),
                frame.flag("durable", true),
                frame.flag("exclusive", false),
                frame.flag("auto-delete", false),
                arguments(frame));
    }

    /** Whether the frame has any queue headers. An existing queue must then match them. */
    static boolean describesQueue(Frame frame) {
        return !shared("", frame).equals(QueueDefinition.durable("", FieldTable.EMPTY));
    }

    /**
     * The queue for a subscription to a topic or an exchange. A durable one's name is derived from its destination and
     * id, so that it is found again.
     */
    static QueueDefinition ofSubscription(String destination, String id, Frame frame) {
        boolean durable = isDurable(frame);
        String named = frame.header("x-queue-name");
        UUID unique = durable ? UUID.nameUUIDFromBytes((destination + "\0" + id).getBytes(UTF_8)) : UUID.randomUUID();
        return new QueueDefinition(
                named == null ? SUBSCRIPTION + unique : checked(named),
                durable,
                frame.flag("exclusive", !durable && named == null),
                frame.flag("auto-delete", !durable),
                arguments(frame));
    }

    static boolean isDurable(Frame frame) {
        return frame.flag("durable", frame.flag("persistent", false));
    }

    private static String checked(String name) {
        if (!Utf8.fitsShortString(name)) {
            throw new InvalidValueException("a queue's name may be at most 255 bytes long");
        }
        return name;
    }

    private static FieldTable arguments(Frame frame) {
        FieldTable.Builder arguments = FieldTable.builder();
        for (QueueArgument known : QueueArgument.values()) {
            String name = known.argument();
            if (frame.header(name) != null) {
                switch (known.type()) {
                    case LONG -> arguments.put(name, frame.number(name, 0));
                    case BOOL -> arguments.put(name, frame.flag(name, false));
                    default -> arguments.put(name, frame.header(name));
                }
            }
        }
        return arguments.build();
    }
}
