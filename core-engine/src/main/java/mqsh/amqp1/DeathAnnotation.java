package mqsh.amqp1;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import mqsh.model.DeathMarks;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** A dead letter's history: the header {@code x-death} to other protocols, and an annotation in AMQP 1.0. */
final class DeathAnnotation {
    static final String HEADER = DeathMarks.X_DEATH;
    static final String ANNOTATION = "x-opt-deaths";

    private DeathAnnotation() {}

    static FieldValue toHeader(Encoded deaths) {
        return new FieldValue.Array(
                deaths.elements().stream().map(DeathAnnotation::toTable).toList());
    }

    /** Null if the header is not as a broker writes it. RabbitMQ reads these fields by their order. */
    static @Nullable Encoded toAnnotation(FieldValue header) {
        if (!(header instanceof FieldValue.Array deaths)) {
            return null;
        }
        List<Encoded> maps = new ArrayList<>();
        for (FieldValue entry : deaths.values()) {
            if (!(entry instanceof FieldTable death
                    && death.get("count") instanceof FieldValue.Integral count
                    && death.get("time") instanceof FieldValue.Timestamp time
                    && death.get("routing-keys") instanceof FieldValue.Array keys)) {
                return null;
            }
            List<Encoded> map = new ArrayList<>();
            BiConsumer<String, Encoded> put = (name, value) -> Collections.addAll(map, Encoded.symbol(name), value);
            String ttl = String.valueOf(death.text("original-expiration"));
            if (ttl.matches("\\d{1,18}")) {
                put.accept("ttl", OutgoingSections.millis(Long.parseLong(ttl)));
            }
            put.accept("queue", Encoded.string(String.valueOf(death.text("queue"))));
            put.accept("reason", Encoded.symbol(String.valueOf(death.text("reason"))));
            put.accept("count", Encoded.of(UnsignedLong.valueOf(count.value())));
            put.accept("first-time", FieldValues.fromField(time));
            put.accept("last-time", FieldValues.fromField(time));
            put.accept("exchange", Encoded.string(String.valueOf(death.text("exchange"))));
            put.accept("routing-keys", Encoded.of(keys.texts().toArray(String[]::new)));
            maps.add(Encoded.map(map));
        }
        return Encoded.arrayOfMaps(maps);
    }

    private static FieldValue toTable(Encoded map) {
        FieldTable death = FieldValues.toTable(map);
        Long ttl = death.integer("ttl");
        return death.toBuilder()
                .put("time", death.get("first-time"))
                .put("original-expiration", ttl == null ? null : ttl.toString())
                .build()
                .with("first-time", null)
                .with("last-time", null)
                .with("ttl", null);
    }
}
