package mqsh.server.amqp1;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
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
public record KeptSections(MessageOutline outline, boolean areCurrent) {
    private record Attached(MessageProperties properties, KeptSections sections) {}

    /** A message is mostly delivered as it arrives, so the last one's sections need not be parsed again. */
    private static final ThreadLocal<@Nullable Attached> LATEST = new ThreadLocal<>();

    static MessageProperties attach(MessageProperties converted, byte[] sections, MessageOutline parsed) {
        MessageProperties properties = converted.withProtocolBytes(
                Mapping.PROTOCOL,
                ByteBuffer.allocate(Long.BYTES + sections.length)
                        .putLong(checksum(converted))
                        .put(sections)
                        .array());
        LATEST.set(new Attached(properties, new KeptSections(parsed, true)));
        return properties;
    }

    /** Null for a message that came by another protocol. */
    public @SuppressWarnings("ReferenceEquality") // Comparing the bytes would cost what the shortcut saves.
    static @Nullable KeptSections of(MessageProperties properties) {
        Attached latest = LATEST.get();
        if (latest != null && latest.properties() == properties) {
            return latest.sections();
        }
        byte[] kept = properties.protocolBytes(Mapping.PROTOCOL);
        return kept == null
                ? null
                : new KeptSections(
                        MessageOutline.parse(kept, Long.BYTES),
                        ByteBuffer.wrap(kept).getLong() == checksum(properties));
    }

    private static long checksum(MessageProperties properties) {
        CRC32C sum = new CRC32C();
        sum.update(properties.encoded());
        return (long) properties.encoded().length << Integer.SIZE | sum.getValue();
    }
}
