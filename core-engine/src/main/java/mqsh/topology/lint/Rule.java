package mqsh.topology.lint;

import java.util.Locale;

/** The kinds of finding. Scripts depend on the labels. */
public enum Rule {
    MISSING_VHOST(Level.REFUSED),
    MISSING_USER(Level.REFUSED),
    MISSING_SOURCE(Level.REFUSED),
    MISSING_DESTINATION(Level.REFUSED),
    INVALID_BINDING(Level.REFUSED),
    INVALID_ARGUMENT(Level.REFUSED),
    INVALID_NAME(Level.REFUSED),
    INVALID_POLICY(Level.REFUSED),
    INVALID_PERMISSION(Level.REFUSED),
    INVALID_USER(Level.REFUSED),
    INVALID_PARAMETER(Level.REFUSED),
    CONFLICTING_DUPLICATE(Level.REFUSED),
    MISSING_DEAD_LETTER_EXCHANGE(Level.BROKEN),
    UNBOUND_DEAD_LETTER_EXCHANGE(Level.BROKEN),
    MISSING_ALTERNATE_EXCHANGE(Level.BROKEN),
    UNBOUND_ALTERNATE_EXCHANGE(Level.BROKEN),
    EXPIRY_LOOP(Level.BROKEN),
    NEVER_MATCHES(Level.BROKEN),
    UNUSABLE_ARGUMENT(Level.BROKEN),
    UNSAFE_FORWARDING(Level.BROKEN),
    DEAD_LETTER_LOOP(Level.ADVICE),
    RETRY_LOOP(Level.ADVICE),
    UNROUTED_DEAD_LETTERS(Level.ADVICE),
    UNFED_QUEUE(Level.ADVICE),
    UNBOUND_EXCHANGE(Level.ADVICE),
    LITERAL_WILDCARD(Level.ADVICE),
    IGNORED_SETTING(Level.ADVICE),
    DUPLICATE(Level.ADVICE),
    POLICY_TIE(Level.ADVICE),
    SKIPPED_POLICY(Level.ADVICE),
    RESERVED_NAME(Level.ADVICE),
    UNKNOWN_EXCHANGE_TYPE(Level.ADVICE),
    UNKNOWN_COMPONENT(Level.ADVICE),
    /** An error where the version is one that refuses it. */
    REFUSED_BY_4(Level.ADVICE),
    INCOMPLETE(Level.ADVICE);

    public enum Level {
        /** A broker refuses it, or drops it in silence. */
        REFUSED,
        /** A broker accepts it, but it loses messages or can never work. */
        BROKEN,
        /** It may be intended. */
        ADVICE
    }

    private final Level level;

    Rule(Level level) {
        this.level = level;
    }

    public Level level() {
        return level;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
