package mqsh.model;

import java.util.List;
import java.util.Locale;

/** The properties of an AMQP message, in wire order. */
@PublicApi
public enum Property {
    CONTENT_TYPE(15, FieldType.STRING),
    CONTENT_ENCODING(14, FieldType.STRING),
    HEADERS(13, FieldType.TABLE),
    DELIVERY_MODE(12, FieldType.UBYTE),
    PRIORITY(11, FieldType.UBYTE),
    CORRELATION_ID(10, FieldType.STRING),
    REPLY_TO(9, FieldType.STRING),
    EXPIRATION(8, FieldType.STRING),
    MESSAGE_ID(7, FieldType.STRING),
    TIMESTAMP(6, FieldType.TIMESTAMP),
    TYPE(5, FieldType.STRING),
    USER_ID(4, FieldType.STRING),
    APP_ID(3, FieldType.STRING),
    CLUSTER_ID(2, FieldType.STRING);

    public static final List<Property> ALL = List.of(values());

    final int flag;
    private final FieldType type;
    private final String label = name().toLowerCase(Locale.ROOT);

    Property(int bit, FieldType type) {
        this.flag = 1 << bit;
        this.type = type;
    }

    public FieldType type() {
        return type;
    }

    /** The name in JSON, as RabbitMQ's management API spells it. */
    public String label() {
        return label;
    }
}
