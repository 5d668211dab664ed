package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.IdentityHashMap;
import java.util.stream.IntStream;
import mqsh.cli.error.Failure;
import mqsh.cli.format.TypedJson;
import mqsh.cli.format.TypedText;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Words;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Writes changed headers back. A value that was only moved keeps its type, and a new value takes that of the one that it
 * replaces, where it fits. {@code header_types} overrules both.
 */
final class HeaderEdit {
    /** One place in the headers: its value, and its entry in {@code header_types} before and after. */
    private record Place(JsonNode before, @Nullable FieldValue old, JsonNode oldType, JsonNode type) {
        Place at(String name) {
            return new Place(
                    before.path(name),
                    old instanceof FieldTable table ? table.get(name) : null,
                    oldType.path(name),
                    type.path(name));
        }

        Place at(int index) {
            FieldValue element = old instanceof FieldValue.Array array
                            && index < array.values().size()
                    ? array.values().get(index)
                    : null;
            return new Place(before.path(index), element, oldType.path(index), type.path(index));
        }

        boolean keepsType() {
            return Changes.none(oldType, type);
        }
    }

    private final IdentityHashMap<JsonNode, FieldValue> originals = new IdentityHashMap<>();

    private HeaderEdit() {}

    /** {@code before} and {@code after} are whole messages. Without {@code header_types}, no type is changed. */
    static MessageProperties apply(MessageProperties properties, JsonNode before, JsonNode after) {
        JsonNode headers = after.path("headers");
        JsonNode oldTypes = before.path("header_types");
        JsonNode types = after.hasNonNull("header_types") ? after.path("header_types") : oldTypes;
        if (Changes.none(before.path("headers"), headers) && Changes.none(oldTypes, types)) {
            return properties;
        }
        Place root = new Place(before.path("headers"), properties.headers(), oldTypes, types);
        HeaderEdit edit = new HeaderEdit();
        edit.remember(root);
        MessageProperties changed = properties;
        for (String name : Changes.names(root.before(), headers)) {
            Place place = root.at(name);
            if (!place.keepsType() || !Changes.none(place.before(), headers.path(name))) {
                try {
                    changed = changed.withHeader(
                            name, headers.has(name) ? edit.value(headers.get(name), place, 1) : null);
                } catch (Failure | InvalidValueException e) {
                    throw new Unrepairable("the header '" + Words.shortened(name, 60) + "': " + e.getMessage());
                }
            }
        }
        return headers.isEmpty() ? changed.without(Property.HEADERS) : changed;
    }

    private void remember(Place place) {
        // Jackson shares one node among all empty strings, so its identity says nothing about where it came from.
        if (place.old() != null && !place.before().equals(TextNode.valueOf(""))) {
            originals.put(place.before(), place.old());
        }
        place.before().fieldNames().forEachRemaining(name -> remember(place.at(name)));
        for (int i = 0; place.before().isArray() && i < place.before().size(); i++) {
            remember(place.at(i));
        }
    }

    private FieldValue value(JsonNode after, Place place, int depth) {
        if (depth > FieldReader.MAX_NESTING) {
            throw new InvalidValueException("it nests deeper than " + FieldReader.MAX_NESTING);
        }
        FieldValue moved = originals.get(after);
        if (place.keepsType() && moved != null) {
            return moved;
        }
        if (after.isObject()) {
            FieldTable.Builder table = FieldTable.builder();
            after.forEachEntry((name, entry) -> table.put(name, value(entry, place.at(name), depth + 1)));
            return table.build();
        }
        if (after.isArray()) {
            return new FieldValue.Array(IntStream.range(0, after.size())
                    .mapToObj(index -> value(after.get(index), place.at(index), depth + 1))
                    .toList());
        }
        if (!place.keepsType()) {
            return TypedJson.parse(
                    JsonValues.write(after),
                    place.type().isTextual() ? FieldValue.of(place.type().asText()) : null);
        }
        return place.old() == null ? plain(after) : inPlaceOf(place.old(), place.before(), after);
    }

    private static FieldValue inPlaceOf(FieldValue old, JsonNode before, JsonNode after) {
        if (Changes.none(before, after)) {
            return old;
        }
        if (after.isTextual() && old instanceof FieldValue.Binary binary) {
            return new FieldValue.Binary(
                    binary.type(), ((FieldValue.Binary) TypedText.value(FieldType.BYTES, after.asText())).bytes());
        }
        if (after.isNumber() && before.isNumber()) {
            try {
                return TypedText.value(old.type(), JsonValues.write(after));
            } catch (Failure doesNotFit) {
                return plain(after);
            }
        }
        return plain(after);
    }

    /** Converts a scalar to the type that JSON alone gives it. */
    static FieldValue plain(JsonNode value) {
        return value.isTextual() ? FieldValue.of(value.asText()) : TypedJson.parse(JsonValues.write(value), null);
    }
}
