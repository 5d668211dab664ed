package mqsh.amqp1;

import java.util.List;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.UnsignedLong;

/** The sections of a message, in their order on the wire. */
public enum MessageSection {
    HEADER(0x70, "header:list"),
    DELIVERY_ANNOTATIONS(0x71, "delivery-annotations:map"),
    ANNOTATIONS(0x72, "message-annotations:map"),
    PROPERTIES(0x73, "properties:list"),
    APPLICATION_PROPERTIES(0x74, "application-properties:map"),
    DATA(0x75, "data:binary"),
    SEQUENCE(0x76, "amqp-sequence:list"),
    VALUE(0x77, "amqp-value:*"),
    FOOTER(0x78, "footer:map");

    static final List<MessageSection> ALL = List.of(values());

    private final String symbol;
    private final int code;

    MessageSection(int code, String name) {
        this.code = code;
        this.symbol = "amqp:" + name;
    }

    /** The kind of the section that begins at {@code at}. */
    static MessageSection at(byte[] bytes, int at, int limit) {
        if (bytes[at] != 0) {
            throw new InvalidValueException("a message holds a value that is no section");
        }
        int index = limit - at > 2 && bytes[at + 1] == Encoded.SMALL_ULONG ? bytes[at + 2] - HEADER.code : -1;
        return index >= 0 && index < ALL.size() ? ALL.get(index) : of(Encoded.at(bytes, at + 1, limit));
    }

    static MessageSection of(Encoded descriptor) {
        long number = descriptor.code() == Encoded.SMALL_ULONG
                ? descriptor.bytes[descriptor.from + 1]
                : descriptor.scalar() instanceof UnsignedLong wide ? wide.longValue() : -1;
        if (number >= HEADER.code && number <= FOOTER.code) {
            return ALL.get((int) number - HEADER.code);
        }
        for (MessageSection section : ALL) {
            if (section.symbol.equals(descriptor.text())) {
                return section;
            }
        }
        throw new InvalidValueException("a message has a section of no known kind");
    }

    boolean isBody() {
        return this == DATA || this == SEQUENCE || this == VALUE;
    }

    FieldWriter begin(FieldWriter out) {
        return out.octet(0).octet(Encoded.SMALL_ULONG).octet(code);
    }

    public void write(FieldWriter out, Encoded value) {
        value.writeTo(begin(out));
    }

    /** Whether the value has the right type for this section, which must not be a body section. */
    boolean holds(Encoded value) {
        return value.isNull() || ((this == HEADER || this == PROPERTIES) ? value.isList() : value.isMap());
    }
}
