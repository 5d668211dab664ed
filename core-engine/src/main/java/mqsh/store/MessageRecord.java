package mqsh.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.FieldReader;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/**
 * The payload of a MESSAGE record. What recovery needs comes first, so it never decodes the content.
 *
 * <pre>
 * id i64 | dead-lettered u8 | body size u32 | entry count u32 | entry... | content
 * entry    queue id i64 | due at i64 | priority u8 | durable u8 | deliveries u32 | failures u32
 * content  exchange | routing key | extra key count u32 | extra key... | properties | body
 * </pre>
 */
final class MessageRecord {
    private static final int ENTRY_BYTES = 26;

    private MessageRecord() {}

    static void write(FieldWriter out, StoredMessage stored, Envelope envelope) {
        out.int64(stored.id)
                .octet(stored.deadLettered() ? 1 : 0)
                .uint32(stored.bodySize())
                .uint32(stored.unsettled);
        for (Entry entry = stored.firstEntry; entry != null; entry = entry.next) {
            out.int64(entry.queueId())
                    .int64(entry.dueAtMillis())
                    .octet(entry.priority())
                    .octet(entry.durable() ? 1 : 0)
                    .uint32(entry.deliveries)
                    .uint32(entry.failures);
        }
        Message message = envelope.message();
        out.shortString(message.exchange())
                .shortString(message.routingKey())
                .uint32(envelope.extraKeys().size());
        for (String key : envelope.extraKeys()) {
            out.longBytes(key.getBytes(UTF_8));
        }
        out.longBytes(message.properties().stored()).bytes(message.body());
    }

    static StoredMessage readEntries(FieldReader in) {
        long id = in.int64();
        boolean deadLettered = in.octet() != 0;
        StoredMessage stored = new StoredMessage(id, (int) in.uint32(), deadLettered);
        for (long count = in.uint32(); count > 0; count--) {
            Entry entry = stored.addEntry(in.int64(), in.int64(), in.octet(), in.octet() != 0);
            entry.deliveries = (int) in.uint32();
            entry.failures = (int) in.uint32();
        }
        return stored;
    }

    static Envelope readContent(FieldReader in) {
        in.skip(Long.BYTES + 1);
        long bodySize = in.uint32();
        in.skip(in.uint32() * ENTRY_BYTES);
        String exchange = in.shortString();
        String routingKey = in.shortString();
        List<String> extraKeys = new ArrayList<>();
        for (long count = in.uint32(); count > 0; count--) {
            extraKeys.add(new String(in.longBytes(), UTF_8));
        }
        MessageProperties properties = MessageProperties.decodeStored(in.longBytes());
        return new Envelope(new Message(exchange, routingKey, properties, in.bytes(bodySize)), extraKeys);
    }
}
