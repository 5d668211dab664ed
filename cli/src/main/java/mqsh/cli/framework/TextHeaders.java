package mqsh.cli.framework;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** A message's headers as frameworks write them: as text, which some clients send as bytes. */
record TextHeaders(FieldTable table) {
    boolean has(String name) {
        return table.get(name) != null;
    }

    @Nullable
    String text(String name) {
        return table.get(name) instanceof FieldValue.Binary binary
                ? new String(binary.bytes(), UTF_8)
                : table.text(name);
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
