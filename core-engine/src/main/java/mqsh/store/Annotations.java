package mqsh.store;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import mqsh.model.Envelope;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** The headers that consumers have added to single entries as they returned them. */
final class Annotations {
    /** For one entry. What would pass it replaces the earlier ones. */
    private static final int MAX_BYTES = 128 << 10;

    private static final int OVERHEAD_BYTES = 64;

    private final Map<Entry, byte[]> byEntry = new HashMap<>();
    private long bytes;
    private @Nullable Entry latest;
    private FieldTable latestHeaders = FieldTable.EMPTY;

    long bytes() {
        return bytes;
    }

    void add(Entry entry, FieldTable headers) {
        byte[] merged = new FieldWriter()
                .table(of(entry).toBuilder().putAll(headers).build())
                .toBytes();
        byte[] kept =
                merged.length > MAX_BYTES ? new FieldWriter().table(headers).toBytes() : merged;
        remove(entry);
        byEntry.put(entry, kept);
        latest = entry;
        latestHeaders = headers;
        bytes += kept.length + OVERHEAD_BYTES;
    }

    FieldTable takeLatest(Entry entry) {
        FieldTable taken = Objects.equals(entry, latest) ? latestHeaders : FieldTable.EMPTY;
        latest = null;
        return taken;
    }

    void remove(Entry entry) {
        byte[] removed = byEntry.isEmpty() ? null : byEntry.remove(entry);
        bytes -= removed == null ? 0 : removed.length + OVERHEAD_BYTES;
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

    private FieldTable of(Entry entry) {
        byte[] encoded = byEntry.get(entry);
        return encoded == null ? FieldTable.EMPTY : new FieldReader(encoded).table();
    }
}
