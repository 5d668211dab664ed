package mqsh.store;

import mqsh.model.FieldTable;

/** A queue, exchange, user or the like, as a table that the broker can restore it from. */
public final class StoredDefinition extends Recorded {
    final FieldTable table;

    StoredDefinition(long id, FieldTable table) {
        super(id);
        this.table = table;
    }

    public long id() {
        return id;
    }

    public FieldTable table() {
        return table;
    }
}
