package mqsh.cli.driver.artemis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.safety.SourceFacts;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;

/**
 * A queue's settings, and what follows from them for a sender or a reader.
 *
 * @param filter empty if it has none
 * @param ringSize negative if it is no ring
 */
public record ArtemisQueue(
        String name, String address, String filter, long ringSize, long consumers, Set<Trait> traits) {
    public enum Trait {
        MULTICAST,
        TEMPORARY,
        DISABLED,
        PURGED_WITHOUT_CONSUMERS,
        /** It deletes itself when its last consumer leaves, though it holds messages. */
        DELETED_WITH_MESSAGES,
        LAST_VALUE,
        NON_DESTRUCTIVE
    }

    /** A listing lacks two of the traits, so the address's defaults are used for those. */
    static ArtemisQueue of(JsonNode row, AddressSettings settings) {
        return new ArtemisQueue(
                row.path("name").asText(),
                row.path("address").asText(),
                row.path("filter").asText(""),
                row.path("ringSize").asLong(-1),
                row.path("consumerCount").asLong(),
                traits(trait -> switch (trait) {
                    case MULTICAST -> row.path("routingType").asText().equals("MULTICAST");
                    case TEMPORARY -> row.path("temporary").asBoolean();
                    case DISABLED -> !row.path("enabled").asBoolean(true);
                    case PURGED_WITHOUT_CONSUMERS ->
                        row.path("purgeOnNoConsumers").asBoolean();
                    case DELETED_WITH_MESSAGES ->
                        row.path("autoDelete").asBoolean() && settings.deletesQueuesWithMessages();
                    case LAST_VALUE ->
                        row.path("lastValue").asBoolean()
                                || !row.path("lastValueKey").asText("").isEmpty();
                    case NON_DESTRUCTIVE -> settings.nonDestructive();
                }));
    }

    public static Set<Trait> traits(Predicate<Trait> applies) {
        return Stream.of(Trait.values()).filter(applies).collect(Collectors.toUnmodifiableSet());
    }

    /** A queue's name is unique on its broker, so {@code ADDRESS::NAME} is the queue {@code NAME}. */
    public static Destination canonical(Destination destination) {
        int mark = destination.name().indexOf("::");
        return mark < 0 ? destination : new Destination.Queue(destination.name().substring(mark + 2));
    }

    public static boolean isPattern(String address) {
        return address.matches("(?s)(.*\\.)?[*#](\\..*)?");
    }

    /** Artemis confirms a message to a wildcard address, and routes it nowhere. */
    public static void requireNoWildcard(String address) {
        if (isPattern(address)) {
            throw new UsageException("to Artemis, the address '" + address
                    + "' is a pattern to read from, and what is sent to it reaches no queue. Name one without * or #");
        }
    }

    /** {@code ADDRESS::NAME}, which reaches this queue alone. */
    public String qualifiedName() {
        return address + "::" + name;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Fails if the queue would drop every message that is sent to it. */
    public void requireOpen() {
        requireNoWildcard(address);
        if (is(Trait.DISABLED) || (is(Trait.PURGED_WITHOUT_CONSUMERS) && consumers == 0)) {
            throw new NotFoundException("queue '" + name
                    + "' would drop the message: it is disabled, or takes none while it has no consumer");
        }
    }

    /** The hazards of attaching a consumer. A browser has none of them. */
    public Set<SourceFacts.Hazard> hazards() {
        return is(Trait.PURGED_WITHOUT_CONSUMERS) || is(Trait.DELETED_WITH_MESSAGES)
                ? Set.of(SourceFacts.Hazard.DELETED_ON_LEAVING)
                : Set.of();
    }

    /** Why the queue may drop messages that it confirms, if it may. The text completes the sentence "QUEUE ...". */
    Optional<String> drops() {
        if (ringSize >= 0) {
            return Optional.of("is a ring of " + ringSize + ", which drops its oldest messages when full");
        }
        if (is(Trait.LAST_VALUE)) {
            return Optional.of("is a last-value queue, in which a message replaces any other with its key");
        }
        return is(Trait.TEMPORARY) || !hazards().isEmpty()
                ? Optional.of("drops its messages when its last consumer leaves")
                : Optional.empty();
    }
}
