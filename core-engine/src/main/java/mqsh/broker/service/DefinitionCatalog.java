package mqsh.broker.service;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.broker.error.ReplyCode;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.store.MessageStore;
import mqsh.store.StoredDefinition;

/** Keeps definitions in the journal, each as its table from a definitions file plus {@code kind} and {@code vhost}. */
public final class DefinitionCatalog {
    /** In the order they are restored. The names are part of the stored format. */
    public enum Kind {
        CLOCK("name"),
        VHOST("name"),
        USER("name"),
        VHOST_LIMITS("name"),
        USER_LIMITS("name"),
        GLOBAL_PARAMETER("name"),
        PERMISSION("user"),
        TOPIC_PERMISSION("user exchange"),
        POLICY("name"),
        OPERATOR_POLICY("name"),
        EXCHANGE("name"),
        QUEUE("name"),
        RETAINED("name"),
        BINDING("source destination destination_type routing_key arguments"),
        DEAD_LETTER("name message");

        private final String identifyingFields;

        Kind(String identifyingFields) {
            this.identifyingFields = identifyingFields;
        }
    }

    private record Key(Kind kind, String vhost, List<FieldValue> identity) {
        static Key of(Kind kind, String vhost, FieldTable table) {
            List<FieldValue> identity = new ArrayList<>();
            for (String field : kind.identifyingFields.split(" ", -1)) {
                identity.add(table.entries().getOrDefault(field, FieldValue.None.VOID));
            }
            return new Key(kind, vhost, identity);
        }
    }

    private final MessageStore store;
    private final Map<Key, StoredDefinition> stored = new HashMap<>();

    DefinitionCatalog(MessageStore store, List<StoredDefinition> restored) {
        this.store = store;
        for (StoredDefinition definition : restored) {
            FieldTable table = definition.table();
            stored.put(Key.of(kindOf(table), vhostOf(table), table), definition);
        }
    }

    public static Kind kindOf(FieldTable table) {
        return Kind.valueOf(String.valueOf(table.get("kind")));
    }

    public static String vhostOf(FieldTable table) {
        return String.valueOf(table.get("vhost"));
    }

    /**
     * Stores a definition unless it is there already, and returns an id that stays the same across restarts. Call it
     * before changing anything, because it refuses what could not be written or read back.
     */
    public long put(Kind kind, String vhost, FieldTable definition) {
        if (!store.hasJournal()) {
            return store.nextId();
        }
        FieldTable table = definition.toBuilder()
                .put("kind", kind.name())
                .put("vhost", vhost)
                .build();
        Key key = Key.of(kind, vhost, table);
        StoredDefinition old = stored.get(key);
        if (old != null && old.table().equals(table)) {
            return old.id();
        }
        checkStorable(table);
        long id = old == null ? store.nextId() : old.id();
        stored.put(key, store.define(id, table, old));
        return id;
    }

    /** The value that {@link MessageStore#synced()} reaches once the definition is on disk. */
    public long syncPointOf(Kind kind, String vhost, FieldTable definition) {
        StoredDefinition known = stored.isEmpty() ? null : stored.get(Key.of(kind, vhost, definition));
        return known == null ? 0 : known.syncPoint();
    }

    public void remove(Kind kind, String vhost, FieldTable definition) {
        StoredDefinition old = stored.isEmpty() ? null : stored.remove(Key.of(kind, vhost, definition));
        if (old != null) {
            store.undefine(old);
        }
    }

    private void checkStorable(FieldTable table) {
        String problem = store.writeProblem();
        if (problem != null) {
            throw ReplyCode.RESOURCE_ERROR.because(problem);
        }
        try {
            new FieldReader(new FieldWriter().table(table).toBytes()).table();
        } catch (InvalidValueException e) {
            throw ReplyCode.PRECONDITION_FAILED.because(e.getMessage());
        }
    }
}
