package mqsh.broker.vhost;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.Quota;
import mqsh.broker.service.SharedServices;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.policy.QueueSettings;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;
import mqsh.store.StoredMessage;
import org.jspecify.annotations.Nullable;

/**
 * MQTT's retained messages: the last one for each routing key. They are stored like a durable queue's persistent
 * messages.
 */
public final class RetainedMessages {
    private static final FieldTable DEFINITION = FieldTable.EMPTY;

    private record Kept(Entry entry, Deadlines.@Nullable Timer expiry) {}

    private final String vhost;
    private final SharedServices services;
    private final Map<String, Kept> byKey = new HashMap<>();

    /** The queue id under which the journal stores the entries; 0 until a message is retained. */
    private long id;

    RetainedMessages(String vhost, SharedServices services) {
        this.vhost = vhost;
        this.services = services;
    }

    public boolean has(String key) {
        return byKey.containsKey(key);
    }

    public @Nullable Message find(String key) {
        Kept kept = byKey.get(key);
        return kept == null || kept.entry().dueAtMillis() <= services.timers.nowMillis()
                ? null
                : services.store.load(kept.entry()).message();
    }

    /** Replaces the retained message that has the same routing key. */
    public void put(Message message) {
        String key = message.routingKey();
        if (!has(key)) {
            services.definitionQuota.check(
                    Quota.bytesOfRetainedKey(key),
                    ReplyCode.PRECONDITION_FAILED,
                    () -> "retain a message for '" + key + "'");
        }
        id = id == 0 ? services.catalog.put(Kind.RETAINED, vhost, DEFINITION) : id;
        long ttlMillis = Enqueuer.ttlMillis(message.properties());
        StoredMessage stored = services.store.prepare(new Envelope(message, List.of()), false);
        Entry entry = stored.addEntry(
                id, ttlMillis == QueueSettings.UNLIMITED ? Entry.NEVER : services.timers.after(ttlMillis), 0, true);
        services.store.commit(stored);
        keep(key, entry);
    }

    public void remove(String key) {
        Kept kept = byKey.remove(key);
        if (kept != null) {
            if (kept.expiry() != null) {
                kept.expiry().cancel();
            }
            services.store.settle(kept.entry());
            services.definitionQuota.remove(Quota.bytesOfRetainedKey(key));
        }
    }

    /** The entries are in publishing order, so if a crash left two for one key, the later one stays. */
    public void restore(long storedId, List<Entry> entries) {
        id = storedId;
        entries.forEach(entry -> keep(services.store.load(entry).message().routingKey(), entry));
    }

    void clear() {
        List.copyOf(byKey.keySet()).forEach(this::remove);
        services.catalog.remove(Kind.RETAINED, vhost, DEFINITION);
        id = 0;
    }

    private void keep(String key, Entry entry) {
        remove(key);
        Deadlines.Timer expiry = null;
        if (entry.dueAtMillis() != Entry.NEVER) {
            expiry = services.timers.create(() -> remove(key));
            expiry.armAt(entry.dueAtMillis());
        }
        byKey.put(key, new Kept(entry, expiry));
        services.definitionQuota.add(Quota.bytesOfRetainedKey(key));
    }
}
