package mqsh.cli.driver.jms.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.driver.BodyType;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.error.UnsupportedException;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.jspecify.annotations.Nullable;

/** A scheduled message as the broker lists it: its properties in JSON, and no body. */
record ScheduledEntry(JsonNode fields) implements Filterable {
    /** The broker's own fields, which overwrite any property of the same name in its listing. */
    private static final Set<String> NOT_PROPERTIES =
            Set.of("type", "messageID", "userID", "address", "durable", "expiration", "timestamp", "priority");

    private static final String OF_AMQP = "applicationProperties.";
    private static final String ORIGIN = "_AMQ_ORIG_";

    /** The broker's internal id of the message. */
    long number() {
        return fields.path("messageID").asLong();
    }

    boolean hasExpired() {
        long expiry = fields.path("expiration").asLong();
        return expiry > 0 && expiry <= System.currentTimeMillis();
    }

    ActiveMQMessage withoutBody(Session session) throws JMSException {
        ActiveMQMessage message = (ActiveMQMessage) session.createTextMessage("");
        ClientMessage core = message.getCoreMessage();
        core.setDurable(fields.path("durable").asBoolean())
                .setTimestamp(fields.path("timestamp").asLong())
                .setPriority((byte) fields.path("priority").asInt());
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            Object value = valueOf(field.getValue());
            if (value != null && !NOT_PROPERTIES.contains(field.getKey())) {
                core.putObjectProperty(field.getKey().replace(OF_AMQP, ""), value);
            }
        }
        if (fields.hasNonNull("userID")) {
            message.setJMSMessageID(fields.path("userID").asText());
        }
        // This is no valid body type, so replay refuses the message and does not send it with an empty body.
        core.putStringProperty(BodyType.HEADER, "withheld");
        restore(message);
        return message;
    }

    /** Undoes the changes that the broker makes to a message that it moves, and adds a header with the due time. */
    void restore(ActiveMQMessage message) {
        ClientMessage core = message.getCoreMessage();
        core.setExpiration(fields.path("expiration").asLong());
        for (SimpleString name : List.copyOf(core.getPropertyNames())) {
            if (name.toString().startsWith(ORIGIN)) {
                core.removeProperty(name);
                Object before = valueOf(fields.path(name.toString()));
                if (before != null) {
                    core.putObjectProperty(name, before);
                }
            }
        }
        Long due = core.getScheduledDeliveryTime();
        if (due != null && due > 0) {
            core.putStringProperty(
                    ScheduleHeaders.DUE, Instant.ofEpochMilli(due).toString());
        }
    }

    private static @Nullable Object valueOf(JsonNode value) {
        if (value.isBoolean()) {
            return value.booleanValue();
        }
        if (value.isIntegralNumber()) {
            return value.longValue();
        }
        return value.isNumber() ? (Object) value.doubleValue() : value.textValue();
    }

    @Override
    public @Nullable Object getProperty(SimpleString name) {
        return switch (name.toString()) {
            case "AMQUserID" -> valueOf(fields.path("userID"));
            case "AMQPriority" -> valueOf(fields.path("priority"));
            case "AMQTimestamp" -> valueOf(fields.path("timestamp"));
            case "AMQExpiration" -> valueOf(fields.path("expiration"));
            case "AMQDurable" -> fields.path("durable").asBoolean() ? "DURABLE" : "NON_DURABLE";
            case "AMQGroupID" -> valueOf(fields.path("_AMQ_GROUP_ID"));
            default -> property(name.toString());
        };
    }

    private @Nullable Object property(String name) {
        if (fields.has(OF_AMQP + name)) {
            return valueOf(fields.path(OF_AMQP + name));
        }
        if (NOT_PROPERTIES.contains(name)) {
            throw new UnsupportedException("Artemis hides a scheduled message's property '" + name
                    + "' behind a field of its own. Select by another, or use --where with --force");
        }
        return valueOf(fields.path(name));
    }

    @Override
    public <T> T getBodyAs(Class<T> type) {
        throw new UnsupportedException(
                "Artemis does not show the body of a scheduled message to a selector. Select by its properties");
    }

    @Override
    public @Nullable Object getLocalConnectionId() {
        return null;
    }
}
