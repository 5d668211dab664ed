package mqsh.queue;

import java.util.Locale;

/** Why a queue gave a message up. */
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
