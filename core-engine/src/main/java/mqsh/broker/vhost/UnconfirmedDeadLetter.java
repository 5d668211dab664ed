package mqsh.broker.vhost;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.model.DeathReason;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.queue.WorkQueue;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * An at-least-once dead letter that has not reached all its targets. The journal records the queues that have a copy,
 * so that they get no second one after a restart.
 */
record UnconfirmedDeadLetter(PendingDeadLetter letter, Set<String> reached) {
    /** Null if the message has left its queue. */
    static @Nullable UnconfirmedDeadLetter restore(VirtualHost vhost, FieldTable note) {
        DefinitionFields fields = new DefinitionFields(note);
        if (!(vhost.queues().find(fields.text("name")) instanceof WorkQueue queue)) {
            return null;
        }
        Entry entry = queue.resumeDeadLetter(fields.integer("message", 0));
        return entry == null
                ? null
                : new UnconfirmedDeadLetter(
                        new PendingDeadLetter(queue, entry, DeathReason.valueOf(fields.text("reason"))),
                        new HashSet<>(
                                note.get("reached") instanceof FieldValue.Array names ? names.texts() : List.of()));
    }

    /**
     * Records the queues that have a copy; call it after the copies are stored. If the journal cannot be written, a
     * restart may repeat the copies.
     */
    void note(VirtualHost vhost) {
        if (vhost.services.store.writeProblem() == null) {
            vhost.services.catalog.put(
                    DefinitionCatalog.Kind.DEAD_LETTER,
                    vhost.name(),
                    identity()
                            .put("reason", letter.reason().name())
                            .put("reached", FieldValue.ofTexts(List.copyOf(reached)))
                            .build());
        }
    }

    void forget(VirtualHost vhost) {
        vhost.services.catalog.remove(
                DefinitionCatalog.Kind.DEAD_LETTER, vhost.name(), identity().build());
    }

    private FieldTable.Builder identity() {
        return FieldTable.builder()
                .put("name", letter.queue().name())
                .put("message", letter.entry().sequence());
    }
}
