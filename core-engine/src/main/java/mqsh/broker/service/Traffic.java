package mqsh.broker.service;

import org.jspecify.annotations.Nullable;

/** The message counters of a session, a virtual host or the whole broker. */
public final class Traffic {
    /** Named as in the management API's {@code message_stats}. */
    public enum Event {
        PUBLISH,
        CONFIRM,
        DELIVER,
        DELIVER_NO_ACK,
        GET,
        GET_NO_ACK,
        GET_EMPTY,
        REDELIVER,
        ACK,
        RETURN_UNROUTABLE,
        DROP_UNROUTABLE
    }

    private static final int EVENTS = Event.values().length;

    private final long[] totals = new long[EVENTS];

    /**
     * The counters of the parent and the grandparent. Where there is none, an unused array saves a branch for each
     * event.
     */
    private final long[] wholeTotals;

    private final long[] topTotals;

    public Traffic(@Nullable Traffic whole) {
        this.wholeTotals = whole == null ? new long[EVENTS] : whole.totals;
        this.topTotals = whole == null ? wholeTotals : whole.wholeTotals;
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box on the hot path.
    public long total(Event event) {
        return totals[event.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    public void count(Event event) {
        totals[event.ordinal()]++;
        wholeTotals[event.ordinal()]++;
        topTotals[event.ordinal()]++;
    }
}
