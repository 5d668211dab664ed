package mqsh.server.amqp1;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import mqsh.amqp1.BodilessSections;
import mqsh.amqp1.Mapping;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/**
 * The sections that a message arrived with, as the broker keeps them beside its properties.
 *
 * <pre>
 * size of the properties u32 | their CRC-32C u32 | outline
 * </pre>
 *
 * @param areCurrent the broker has not changed the properties since
 */
public record KeptSections(BodilessSections outline, boolean areCurrent) {
    static MessageProperties attach(MessageProperties converted, byte[] sections) {
        return converted.withProtocolBytes(
                Mapping.PROTOCOL,
                ByteBuffer.allocate(Long.BYTES + sections.length)
                        .putLong(checksum(converted))
                        .put(sections)
                        .array());
    }

    /** Null for a message that came by another protocol. */
    public static @Nullable KeptSections of(MessageProperties properties) {
        byte[] kept = properties.protocolBytes(Mapping.PROTOCOL);
        return kept == null
                ? null
                : new KeptSections(
                        BodilessSections.parse(kept, Long.BYTES),
                        ByteBuffer.wrap(kept).getLong() == checksum(properties));
    }

    private static long checksum(MessageProperties properties) {
        CRC32C sum = new CRC32C();
        sum.update(properties.encoded());
        return (long) properties.encoded().length << Integer.SIZE | sum.getValue();
    }
}
