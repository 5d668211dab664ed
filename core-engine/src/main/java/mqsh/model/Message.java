package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;

/** A message and the address it was published to. The body is shared, and must not be changed. */
@SuppressWarnings("ArrayRecordComponent") // Copying bodies would dominate the hot path; equality is by content.
@PublicApi
public record Message(String exchange, String routingKey, MessageProperties properties, byte[] body) {

    /** A UTF-8 message without properties. */
    public static Message ofText(String exchange, String routingKey, String body) {
        return new Message(exchange, routingKey, MessageProperties.NONE, body.getBytes(UTF_8));
    }

    public Message withProperties(MessageProperties changed) {
        return new Message(exchange, routingKey, changed, body);
    }

    public Message withAddress(String toExchange, String toRoutingKey) {
        return new Message(toExchange, toRoutingKey, properties, body);
    }

    /** The body read as UTF-8. */
    public String text() {
        return new String(body, UTF_8);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Message message
                && exchange.equals(message.exchange)
                && routingKey.equals(message.routingKey)
                && properties.equals(message.properties)
                && Arrays.equals(body, message.body);
    }

    @Override
    public int hashCode() {
        return Objects.hash(exchange, routingKey, properties, Arrays.hashCode(body));
    }

    @Override
    public String toString() {
        return "Message[" + exchange + ", " + routingKey + ", " + properties + ", " + body.length + " bytes]";
    }
}
