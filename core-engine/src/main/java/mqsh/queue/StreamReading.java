package mqsh.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.StreamMessages;
import mqsh.model.entity.QueueArgument;
import mqsh.schedule.Deadlines;
import mqsh.store.StreamCursor;
import mqsh.store.StreamLog;
import org.jspecify.annotations.Nullable;

/** Where a consumer begins to read a stream, and which messages it wants, as its arguments say. */
public final class StreamReading {
    /** The consumer argument that says where to begin. Each delivery has a header of the same name. */
    public static final String OFFSET = StreamMessages.OFFSET;

    /**
     * An alternative to {@link #OFFSET}: a time in milliseconds since 1970. AMQP 0-9-1's timestamps have only seconds.
     */
    public static final String OFFSET_MILLIS = "x-stream-offset-millis";

    public static final String FILTER = "x-stream-filter";
    public static final String MATCH_UNFILTERED = "x-stream-match-unfiltered";

    /** The arguments that only a stream takes. */
    public static final List<String> ARGUMENTS = List.of(OFFSET, OFFSET_MILLIS, FILTER, MATCH_UNFILTERED);

    private static final String FILTER_VALUE = "x-stream-filter-value";

    private final BiFunction<StreamLog, Deadlines, StreamCursor> start;
    private final @Nullable Set<String> filter;
    private final boolean matchUnfiltered;

    private StreamReading(FieldTable arguments) {
        Long millis = arguments.integer(OFFSET_MILLIS);
        FieldValue wanted = arguments.get(FILTER);
        this.start = millis != null ? atTime(millis) : startOf(arguments.get(OFFSET));
        this.filter = wanted instanceof FieldValue.Array values
                ? new HashSet<>(values.texts())
                : wanted instanceof FieldValue.Text text ? Set.of(text.value()) : null;
        this.matchUnfiltered = arguments.flag(MATCH_UNFILTERED);
    }

    /** Throws {@link InvalidValueException} for an offset that is not valid. */
    public static StreamReading of(FieldTable arguments) {
        return new StreamReading(arguments);
    }

    StreamCursor start(StreamLog log, Deadlines timers) {
        return start.apply(log, timers);
    }

    boolean wants(Message message) {
        return filter == null
                || (message.properties().header(FILTER_VALUE) instanceof FieldValue.Text text
                        ? filter.contains(text.value())
                        : matchUnfiltered);
    }

    private static BiFunction<StreamLog, Deadlines, StreamCursor> startOf(@Nullable FieldValue offset) {
        if (offset instanceof FieldValue.Integral number) {
            return (log, timers) -> log.cursorAt(Math.max(0, number.value()));
        }
        if (offset instanceof FieldValue.Timestamp time) {
            return atTime(Math.max(0, Math.min(time.epochSeconds(), Long.MAX_VALUE / 1000)) * 1000);
        }
        String word = offset == null
                ? "next"
                : offset instanceof FieldValue.Binary binary ? new String(binary.bytes(), UTF_8) : offset.toString();
        return switch (word) {
            case "first" -> (log, timers) -> log.cursorAt(0);
            case "last" -> (log, timers) -> log.cursorAt(Math.max(0, log.nextOffset() - 1));
            case "next" -> (log, timers) -> log.cursorAt(log.nextOffset());
            default -> {
                long ageMillis = QueueArgument.ageMillis(word)
                        .orElseThrow(() -> new InvalidValueException(
                                "expected first, last, next, a number, a timestamp or an interval such as 7D, got '"
                                        + word + "'"));
                yield (log, timers) -> log.cursorAtTime(timers.nowMillis() - ageMillis, false);
            }
        };
    }

    private static BiFunction<StreamLog, Deadlines, StreamCursor> atTime(long wallMillis) {
        return (log, timers) -> log.cursorAtTime(wallMillis, true);
    }
}
