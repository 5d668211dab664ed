package mqsh.server.stomp;

import java.util.List;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.QueueArgument;
import mqsh.queue.StreamReading;
import mqsh.stomp.Frame;

/** The consumer arguments that the headers of a SUBSCRIBE stand for. */
final class ConsumerHeaders {
    private static final String NUMBER = "offset=";
    private static final String TIME = "timestamp=";

    private ConsumerHeaders() {}

    static FieldTable arguments(Frame frame) {
        FieldTable.Builder arguments = FieldTable.builder();
        String offset = frame.header(StreamReading.OFFSET);
        String filter = frame.header(StreamReading.FILTER);
        if (frame.header("x-priority") != null) {
            arguments.put("x-priority", frame.number("x-priority", 0));
        }
        if (offset != null) {
            arguments.put(StreamReading.OFFSET, offset(offset));
        }
        if (filter != null) {
            arguments.put(StreamReading.FILTER, FieldValue.ofTexts(List.of(filter.split(",", -1))));
        }
        if (frame.header(StreamReading.MATCH_UNFILTERED) != null) {
            arguments.put(StreamReading.MATCH_UNFILTERED, frame.flag(StreamReading.MATCH_UNFILTERED, false));
        }
        return arguments.build();
    }

    /** RabbitMQ takes anything else for "next", and so shows nothing of what was asked for. */
    private static FieldValue offset(String text) {
        if (text.startsWith(NUMBER)) {
            return FieldValue.of(Frame.number(StreamReading.OFFSET, text.substring(NUMBER.length())));
        } else if (text.startsWith(TIME)) {
            return new FieldValue.Timestamp(Frame.number(StreamReading.OFFSET, text.substring(TIME.length())));
        } else if (List.of("first", "last", "next").contains(text)
                || QueueArgument.ageMillis(text).isPresent()) {
            return FieldValue.of(text);
        }
        throw new InvalidValueException("the " + StreamReading.OFFSET
                + " header must be first, last, next, offset=NUMBER, timestamp=SECONDS or an interval such as 7D, not '"
                + text + "'");
    }
}
