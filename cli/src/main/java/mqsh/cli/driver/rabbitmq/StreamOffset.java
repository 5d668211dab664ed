package mqsh.cli.driver.rabbitmq;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Durations;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;

/** Where in a stream {@code --offset} says to begin. */
public final class StreamOffset {
    private StreamOffset() {}

    /** A word, a number, a time, or an interval in whole seconds. */
    public static FieldValue of(ReadRequest request) {
        String text = request.options().value(DriverOption.OFFSET).orElse("first");
        if (List.of("first", "last", "next").contains(text)) {
            return FieldValue.of(text);
        }
        if (text.matches("[\\d.]+ ?[a-z]+")) {
            return FieldValue.of(
                    Math.max(1, Durations.parse(text).plusMillis(999).toSeconds()) + "s");
        } else if (QueueArgument.ageMillis(text).isPresent()) {
            return FieldValue.of(text);
        }
        try {
            return text.matches("\\d{1,18}")
                    ? FieldValue.of(Long.parseLong(text))
                    : new FieldValue.Timestamp(Instant.parse(text).getEpochSecond());
        } catch (DateTimeParseException e) {
            throw new UsageException(
                    "--offset takes first, last, next, a number, an age such as 2h, or a time such as 2030-01-31T12:00:00Z; not '"
                            + text + "'",
                    e);
        }
    }
}
