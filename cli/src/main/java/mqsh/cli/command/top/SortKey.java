package mqsh.cli.command.top;

import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import mqsh.cli.error.UsageException;

/** What the queues are sorted by. */
enum SortKey {
    MESSAGES,
    IN,
    OUT,
    CONSUMERS,
    NAME;

    static SortKey parse(String text) {
        for (SortKey order : values()) {
            if (order.label().equals(text) || (order != NAME && text.equals("-" + order.label()))) {
                return order;
            }
        }
        throw new UsageException("cannot sort by '" + text + "'. Choose messages, in, out, consumers or name");
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    SortKey next() {
        return switch (this) {
            case MESSAGES -> IN;
            case IN -> OUT;
            case OUT -> CONSUMERS;
            case CONSUMERS -> NAME;
            case NAME -> MESSAGES;
        };
    }

    /** The largest first, and equal ones by name. */
    Comparator<QueueRow> comparator() {
        return Comparator.comparingDouble((QueueRow row) -> switch (this) {
                    case MESSAGES -> QueueRow.orZero(row.messages());
                    case IN -> Objects.requireNonNullElse(row.in(), 0.0);
                    case OUT -> Objects.requireNonNullElse(row.out(), 0.0);
                    case CONSUMERS -> QueueRow.orZero(row.consumers());
                    case NAME -> 0;
                })
                .reversed()
                .thenComparing(row -> row.id().toString());
    }
}
