package mqsh.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The types of AMQP 0-9-1 field values, with the type octets that RabbitMQ uses. */
@PublicApi
public enum FieldType {
    BOOL('t'),
    BYTE('b'),
    UBYTE('B'),
    SHORT('s'),
    USHORT('u'),
    INT('I'),
    UINT('i'),
    LONG('l'),
    FLOAT('f'),
    DOUBLE('d'),
    DECIMAL('D'),
    TIMESTAMP('T'),
    STRING('S'),
    BYTES('x'),
    ARRAY('A'),
    TABLE('F'),
    VOID('V');

    private static final FieldType[] BY_OCTET = new FieldType[256];

    static {
        for (FieldType type : values()) {
            BY_OCTET[type.octet] = type;
        }
        // The specification's own octet for a signed long, which RabbitMQ also reads.
        BY_OCTET['L'] = LONG;
    }

    private final char octet;

    FieldType(char octet) {
        this.octet = octet;
    }

    /** The name that users write, as in {@code -H n:long=5}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<FieldType> labelled(String label) {
        return Arrays.stream(values())
                .filter(type -> type.name().equalsIgnoreCase(label))
                .findFirst();
    }

    /** The octet that stands before a value of this type on the wire. */
    public char octet() {
        return octet;
    }

    public static FieldType ofOctet(byte octet) {
        FieldType type = BY_OCTET[octet & 0xFF];
        if (type == null) {
            throw new InvalidValueException("unknown field type " + (octet & 0xFF));
        }
        return type;
    }
}
