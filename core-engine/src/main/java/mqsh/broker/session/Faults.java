package mqsh.broker.session;

import java.util.EnumMap;
import java.util.Map;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.broker.service.SharedServices;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.entity.QueueArgument;
import mqsh.schedule.Deadlines;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** Misbehaviour on purpose, to test clients with. Faults apply to all virtual hosts, and end when the broker stops. */
public final class Faults {
    public static final long UNTIL_CLEARED = Long.MAX_VALUE;

    /** The longest jump or delay: ten years, which is the longest time to live. */
    private static final long MAX_MILLIS = QueueArgument.MAX_TTL_MILLIS;

    private static final String AHEAD = "ahead_ms";

    /** What a fault does to a publish. */
    public enum Kind {
        /** The message is dropped and, if the publisher uses confirms, nacked. */
        NACK,
        /** The message reaches its queues, and is confirmed, after a delay. */
        DELAY,
        /** The message reaches its queues twice, and is confirmed once. */
        DUPLICATE
    }

    /**
     * Which publishes a fault applies to.
     *
     * @param count so many more, or {@link #UNTIL_CLEARED}
     * @param key only those with this routing key; null for all
     * @param delayMillis for {@link Kind#DELAY}
     */
    public record Rule(long count, @Nullable String key, long delayMillis) {
        public Rule {
            if (count < 1) {
                throw new InvalidValueException("the count must be at least 1");
            }
            checkTime(delayMillis);
        }
    }

    private final ClientRegistry registry;
    private final SharedServices services;
    private final Map<Kind, Rule> rules = new EnumMap<>(Kind.class);
    private final Deadlines.Timer unblocking;
    final ClockJump jump;

    Faults(ClientRegistry registry, SharedServices services) {
        this.registry = registry;
        this.services = services;
        this.jump = new ClockJump(services.timers, services.scheduler);
        this.unblocking = services.timers.create(() -> services.alarm.setOnPurpose(false));
    }

    /** Replaces an earlier rule of that kind. */
    public void set(Kind kind, Rule rule) {
        rules.put(kind, rule);
    }

    public Map<Kind, Rule> rules() {
        return new EnumMap<>(rules);
    }

    /** Blocks publishers as a memory alarm does, for this time or {@link #UNTIL_CLEARED}. */
    public void block(long millis) {
        unblocking.armAt(millis == UNTIL_CLEARED ? Entry.NEVER : services.timers.nowMillis() + checkTime(millis));
        services.alarm.setOnPurpose(true);
    }

    public boolean isBlocking() {
        return services.alarm.isOnPurpose();
    }

    /** Ends every client's connection, and returns how many there were. */
    public int dropConnections() {
        int count = registry.all().size();
        registry.disconnect(client -> true, "dropped on purpose by a fault");
        return count;
    }

    /** Ends all faults, and lets delayed publishes through. The clock stays where it is. */
    public void clear() {
        rules.clear();
        services.alarm.setOnPurpose(false);
        unblocking.cancel();
        registry.all()
                .forEach(client ->
                        client.sessions.forEach(session -> session.publisher().releaseHeld()));
    }

    /**
     * Moves the broker's clock forward. A long jump continues after this returns. The offset is stored, because the
     * journal's deadlines are on this clock.
     */
    public void advanceClock(long millis) {
        long ahead = jump.targetAheadMillis() + checkTime(millis);
        services.catalog.put(
                DefinitionCatalog.Kind.CLOCK,
                "",
                FieldTable.builder().put(AHEAD, ahead).build());
        jump.begin(ahead);
    }

    /** Runs the action once all that an advance of the clock made due is done; at once if there was none. */
    public void whenClockArrives(Runnable action) {
        jump.whenArrived(action);
    }

    public void restoreClock(FieldTable stored) {
        services.timers.advance(new DefinitionFields(stored).integer(AHEAD, 0));
    }

    /** Publishes for a test, without a client. Of the faults, only {@code DUPLICATE} applies. */
    public PublishOutcome inject(VirtualHost vhost, Message message) {
        vhost.exchanges().get(message.exchange());
        if (consumeRule(Kind.DUPLICATE, message) != null) {
            vhost.enqueuer.publish(Envelope.of(message));
        }
        return vhost.enqueuer.publish(Envelope.of(message));
    }

    /** Returns the rule of this kind if it applies to the message, and lowers its count by one. */
    @Nullable
    Rule consumeRule(Kind kind, Message message) {
        Rule rule = rules.get(kind);
        if (rule == null || (rule.key() != null && !rule.key().equals(message.routingKey()))) {
            return null;
        }
        if (rule.count() == 1) {
            rules.remove(kind);
        } else if (rule.count() != UNTIL_CLEARED) {
            rules.put(kind, new Rule(rule.count() - 1, rule.key(), rule.delayMillis()));
        }
        return rule;
    }

    boolean affectsPublishes() {
        return !rules.isEmpty();
    }

    private static long checkTime(long millis) {
        if (millis < 0 || millis > MAX_MILLIS) {
            throw new InvalidValueException("the time must be from zero to ten years");
        }
        return millis;
    }
}
