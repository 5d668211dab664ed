package mqsh.model;

import java.util.ArrayList;
import java.util.List;

/**
 * A message ready to be routed: the keys of its {@code CC} and {@code BCC} headers are collected, and the {@code BCC}
 * header is removed.
 */
@PublicApi
public record Envelope(Message message, List<String> extraKeys) {
    public static final String CC = "CC";
    public static final String BCC = "BCC";

    /** Throws {@link InvalidValueException} if either header is not an array. */
    public static Envelope of(Message message) {
        MessageProperties properties = message.properties();
        FieldValue open = properties.header(CC);
        FieldValue blind = properties.header(BCC);
        if (open == null && blind == null) {
            return new Envelope(message, List.of());
        }
        if (!(open == null || open instanceof FieldValue.Array)
                || !(blind == null || blind instanceof FieldValue.Array)) {
            throw new InvalidValueException("the CC and BCC headers must be arrays of routing keys");
        }
        List<String> keys = new ArrayList<>(properties.keysIn(CC));
        keys.addAll(properties.keysIn(BCC));
        return new Envelope(
                blind == null ? message : message.withProperties(properties.withHeader(BCC, null)), List.copyOf(keys));
    }

    /** The routing key, then the extra keys. */
    public List<String> keys() {
        if (extraKeys.isEmpty()) {
            return List.of(message.routingKey());
        }
        List<String> keys = new ArrayList<>(extraKeys);
        keys.add(0, message.routingKey());
        return keys;
    }
}
