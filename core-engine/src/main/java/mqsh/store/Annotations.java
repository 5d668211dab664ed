package mqsh.store;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * The headers that consumers have added to single entries as they returned them. Those of each entry are stored as a
 * definition of their own, because the message's record is shared with other queues.
 */
final class Annotations {
    private static final String KIND = "ANNOTATIONS";

    /** For one entry. What would pass it replaces the earlier ones. */
    private static final int MAX_BYTES = 128 << 10;

    private static final int OVERHEAD_BYTES = 128;

    private final MessageStore store;
    private final Map<Entry, StoredDefinition> byEntry = new HashMap<>();
    private long bytes;
    private @Nullable Entry latest;
    private FieldTable latestHeaders = FieldTable.EMPTY;

    Annotations(MessageStore store) {
        this.store = store;
    }

    long bytes() {
        return bytes;
    }

    void add(Entry entry, FieldTable headers) {
        byte[] merged = new FieldWriter()
                .table(of(entry).toBuilder().putAll(headers).build())
                .toBytes();
        byte[] kept =
                merged.length > MAX_BYTES ? new FieldWriter().table(headers).toBytes() : merged;
        StoredDefinition old = byEntry.get(entry);
        FieldTable table = FieldTable.builder()
                .put("kind", KIND)
                .put("queue", entry.queueId())
                .put("message", entry.sequence())
                .put("headers", new FieldValue.Binary(FieldType.BYTES, kept))
                .build();
        keep(entry, store.define(old == null ? store.nextId() : old.id, table, old));
        latest = entry;
        latestHeaders = headers;
    }

    /** Takes its own out of the definitions that a journal held, and returns the rest. */
    List<StoredDefinition> restore(Recovery from) {
        List<StoredDefinition> others = new ArrayList<>();
        for (StoredDefinition definition : from.definitions.values()) {
            if (!FieldValue.of(KIND).equals(new FieldReader(definition.encoded).find("kind"))) {
                others.add(definition);
                continue;
            }
            FieldTable table = definition.table();
            Entry entry = from.entry(
                    requireNonNullElse(table.integer("queue"), 0L), requireNonNullElse(table.integer("message"), 0L));
            if (entry == null) {
                store.undefine(definition);
            } else {
                keep(entry, definition);
            }
        }
        return others;
    }

    private void keep(Entry entry, StoredDefinition definition) {
        bytes += weight(definition) - weight(byEntry.put(entry, definition));
    }

    private static int weight(@Nullable StoredDefinition definition) {
        return definition == null ? 0 : definition.encoded.length + OVERHEAD_BYTES;
    }

    FieldTable takeLatest(Entry entry) {
        FieldTable taken = Objects.equals(entry, latest) ? latestHeaders : FieldTable.EMPTY;
        latest = null;
        return taken;
    }

    void remove(Entry entry) {
        StoredDefinition removed = byEntry.isEmpty() ? null : byEntry.remove(entry);
        if (removed != null) {
            bytes -= weight(removed);
            store.undefine(removed);
        }
    }

    Envelope applied(Entry entry, Envelope content) {
        if (byEntry.isEmpty() || !byEntry.containsKey(entry)) {
            return content;
        }
        MessageProperties properties = content.message().properties();
        FieldTable headers = properties.headers().toBuilder().putAll(of(entry)).build();
        return new Envelope(
                content.message().withProperties(properties.with(Property.HEADERS, headers)), content.extraKeys());
    }

    FieldTable of(Entry entry) {
        StoredDefinition definition = byEntry.isEmpty() ? null : byEntry.get(entry);
        return definition != null && definition.table().get("headers") instanceof FieldValue.Binary headers
                ? new FieldReader(headers.bytes()).table()
                : FieldTable.EMPTY;
    }
}
