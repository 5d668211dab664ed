package mqsh.model;

import java.util.Locale;

/** Why a queue dead-lettered or dropped a message. */
public enum DeathReason {
    REJECTED,
    EXPIRED,
    MAXLEN,
    DELIVERY_LIMIT;

    /** As {@code x-death} spells it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
