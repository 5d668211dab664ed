package mqsh.cli.framework;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import mqsh.model.FieldValue;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;

/** A message's headers as frameworks write them: as text, which some clients send as bytes. */
record TextHeaders(MessageProperties properties) {
    boolean has(String name) {
        return properties.header(name) != null;
    }

    @Nullable
    String text(String name) {
        FieldValue value = properties.header(name);
        if (value instanceof FieldValue.Binary binary) {
            return new String(binary.bytes(), UTF_8);
        }
        return value instanceof FieldValue.Text text ? text.value() : null;
    }

    @Nullable
    Instant time(String name) {
        return parseTime(text(name));
    }

    /** ISO 8601, where no offset means UTC. Null for anything else. */
    static @Nullable Instant parseTime(@Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(text);
            return time.isSupported(ChronoField.INSTANT_SECONDS)
                    ? Instant.from(time)
                    : LocalDateTime.from(time).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException notATime) {
            return null;
        }
    }
}
