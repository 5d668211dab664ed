package mqsh.model.definitions;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.model.Definitions;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Writes definitions in the shape that RabbitMQ imports. The same entries in any order give the same text. */
public final class DefinitionsWriter {
    private DefinitionsWriter() {}

    /** A list that is empty is left out, except for those that every export has. */
    public static FieldTable toTable(Definitions definitions) {
        FieldTable.Builder document = definitions.header().toBuilder();
        for (Section<?> section : Section.ALL) {
            List<FieldValue> entries = new ArrayList<>(entries(definitions, section));
            if (section.equals(Section.PARAMETERS)) {
                entries(definitions, Section.OPERATOR_POLICIES).forEach(policy -> entries.add(asParameter(policy)));
            }
            boolean always = section.belongsToVhost() && !Section.ACCESS.contains(section);
            if (!section.equals(Section.OPERATOR_POLICIES) && (always || !entries.isEmpty())) {
                document.put(section.key(), new FieldValue.Array(entries));
            }
        }
        return document.build();
    }

    public static String toJson(Definitions definitions) {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        DefaultPrettyPrinter layout = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withArrayIndenter(indenter)
                .withObjectIndenter(indenter);
        StringWriter text = new StringWriter();
        try (JsonGenerator out = new JsonFactory().createGenerator(text).setPrettyPrinter(layout)) {
            FieldJson.write(out, toTable(definitions));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.append('\n').toString();
    }

    public static String toYaml(Definitions definitions) {
        DumpSettings settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setSplitLines(false)
                .build();
        return new Dump(settings).dumpToString(plain(toTable(definitions)));
    }

    private static <T> List<FieldTable> entries(Definitions definitions, Section<T> section) {
        record Sortable(List<String> names, FieldTable entry) {}
        return definitions.items(section).stream()
                .map(item -> new Sortable(
                        Stream.concat(Stream.of(item.vhost()), section.namesOf(item.value()).stream())
                                .toList(),
                        sortInside(section.toTable(item))))
                .sorted(Comparator.comparing(sortable -> sortable.names().toArray(new String[0]), Arrays::compare))
                .map(Sortable::entry)
                .toList();
    }

    private static FieldTable sortInside(FieldTable entry) {
        FieldTable.Builder sorted = FieldTable.builder();
        entry.entries().forEach((name, value) -> sorted.put(name, value.canonical()));
        return sorted.build();
    }

    private static FieldTable asParameter(FieldTable policy) {
        return FieldTable.builder()
                .put("vhost", policy.get("vhost"))
                .put("component", DefinitionsReader.OPERATOR_POLICY)
                .put("name", policy.get("name"))
                .put("value", policy.with("vhost", null).with("name", null))
                .build();
    }

    private static @Nullable Object plain(FieldValue value) {
        if (value instanceof FieldTable table) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            table.entries().forEach((name, field) -> fields.put(name, plain(field)));
            return fields;
        }
        if (value instanceof FieldValue.Array array) {
            List<@Nullable Object> elements = new ArrayList<>();
            array.values().forEach(element -> elements.add(plain(element)));
            return elements;
        }
        if (value instanceof FieldValue.Integral number) {
            return number.value();
        }
        if (value instanceof FieldValue.Floating number) {
            return number.value();
        }
        if (value instanceof FieldValue.Bool flag) {
            return flag.value();
        }
        return value == FieldValue.None.VOID ? null : value.toString();
    }
}
