package mqsh.amqp1;

import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** Message and correlation ids, which are typed in AMQP 1.0 and short text elsewhere. */
final class MessageIds {
    static final String URN = "urn:uuid:";

    private static final Pattern UUID_URN = Pattern.compile(URN + "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private MessageIds() {}

    /**
     * Returns the id as a property. If it is binary or too long for one, puts it into {@code headers} and returns null.
     */
    static @Nullable FieldValue toField(Encoded id, String header, Map<String, FieldValue> headers) {
        if (id.isNull()) {
            return null;
        }
        Object scalar = id.scalar();
        if (scalar != null) {
            return FieldValue.of(
                    scalar instanceof UnsignedLong number
                            ? Long.toUnsignedString(number.longValue())
                            : scalar instanceof UUID ? URN + scalar : scalar.toString());
        }
        FieldValue text = FromSections.shortString(id);
        if (id.isBinary() || (id.isString() && text == null)) {
            headers.put(
                    header,
                    id.isBinary()
                            ? new FieldValue.Binary(FieldType.BYTES, id.content())
                            : FieldValue.ofString(id.content()));
            return null;
        }
        return text;
    }

    static Encoded fromField(FieldValue id) {
        return id instanceof FieldValue.Text text
                        && UUID_URN.matcher(text.value()).matches()
                ? Encoded.of(UUID.fromString(text.value().substring(URN.length())))
                : FieldValues.fromField(id);
    }
}
