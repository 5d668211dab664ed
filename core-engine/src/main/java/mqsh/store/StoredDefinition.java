package mqsh.store;

import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;

/** A queue, exchange, user or the like, as a table that the broker can restore it from. */
public final class StoredDefinition extends JournalItem {
    /** The table is kept encoded, which takes a tenth of the memory. */
    final byte[] encoded;

    long syncPoint;

    StoredDefinition(long id, FieldTable table) {
        super(id);
        this.encoded = new FieldWriter().table(table).toBytes();
    }

    public long id() {
        return id;
    }

    public FieldTable table() {
        return new FieldReader(encoded).table();
    }

    /** It is on disk once {@link MessageStore#synced()} reaches this. */
    public long syncPoint() {
        return syncPoint;
    }
}
