package mqsh.model;

/** The names of those {@link MessageProperties#protocolFields protocol fields} that only serve to send a message again. */
public final class ProtocolFieldNames {
    /** The list of parts that the message's properties and headers cannot hold. */
    public static final String UNCONVERTED = "unconverted";

    /** AMQP 1.0's sections as they came, without the body. */
    public static final String SECTIONS = "sections";

    /** The rules by which the sections were read. */
    public static final String MAPPING = "mapping";

    private ProtocolFieldNames() {}

    public static boolean includes(String name) {
        return name.equals(UNCONVERTED) || name.equals(SECTIONS) || name.equals(MAPPING);
    }
}
