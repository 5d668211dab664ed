package mqsh.model.definitions;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.Definitions;
import mqsh.model.FieldJson;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Collects the fields and entries of a document. JSON is read here, as a stream; YAML by {@link DefinitionsYaml}. */
public final class DefinitionsReader {
    static final String OPERATOR_POLICY = "operator_policy";
    static final String NOT_AN_OBJECT = "definitions are an object with lists such as queues, exchanges and bindings";

    private final Definitions.Builder definitions = Definitions.builder();
    private final FieldTable.Builder header = FieldTable.builder();
    private final Set<Section<?>> seen = new HashSet<>();

    private DefinitionsReader() {}

    public static Definitions read(byte[] document) {
        DefinitionsReader reader = new DefinitionsReader();
        if (looksLikeJson(document)) {
            reader.readJson(document);
        } else {
            new DefinitionsYaml(reader, document).read();
        }
        return reader.finish();
    }

    public static Definitions read(JsonParser in) throws IOException {
        DefinitionsReader reader = new DefinitionsReader();
        reader.readObject(in);
        return reader.finish();
    }

    private Definitions finish() {
        FieldTable fields = header.build();
        if (seen.isEmpty() && !fields.isEmpty() && fields.get("rabbit_version") == null) {
            throw new Position(1, 1).error(NOT_AN_OBJECT + ", and this has none of them" + manifestHint(fields));
        }
        return definitions.header(fields).build();
    }

    /** Definitions often live inside a Kubernetes Secret or ConfigMap. */
    private static String manifestHint(FieldTable fields) {
        String kind = fields.text("kind");
        if (kind == null || fields.get("apiVersion") == null) {
            return "";
        }
        String hint = ". It is a Kubernetes " + kind;
        for (String holder : List.of("stringData", "data")) {
            for (String key : fields.table(holder).entries().keySet()) {
                if (key.matches("(?i)[\\w.-]*(definition|\\.json)[\\w.-]*")) {
                    String decode = kind.equals("Secret") && holder.equals("data") ? " | base64 -d" : "";
                    return hint + "; take the definitions out with: yq -r '." + holder + "[\"" + key + "\"]' FILE"
                            + decode + " | mqsh topology lint -";
                }
            }
        }
        return hint + "; give the definitions themselves, as mqsh topology export writes them";
    }

    /** The section that a top-level field holds, or null for any other field. */
    @Nullable
    Section<?> begin(String field, Position position) {
        for (Section<?> section : Section.ALL) {
            if (section.key().equals(field)) {
                if (!seen.add(section)) {
                    throw position.error("'" + field + "' appears twice; join the two lists");
                }
                return section;
            }
        }
        return null;
    }

    /** A top-level field that is not a section's list. */
    void field(String name, @Nullable Section<?> section, FieldValue value, Position position) {
        if (section == null) {
            header.put(name, value);
        } else if (value != FieldValue.None.VOID && !value.equals(FieldTable.EMPTY)) {
            throw position.error("'" + name + "' must be a list");
        }
    }

    void entry(Section<?> section, FieldValue entry, Position position) {
        if (!(entry instanceof FieldTable table)) {
            throw position.error("each of the " + section.key() + " must be an object");
        }
        if (section.equals(Section.PARAMETERS) && OPERATOR_POLICY.equals(table.text("component"))) {
            add(Section.OPERATOR_POLICIES, table, position);
        } else {
            add(section, table, position);
        }
    }

    private <T> void add(Section<T> section, FieldTable table, Position position) {
        definitions.add(section, section.read(table, position));
    }

    /** Skips white space, byte order marks and the zeros of UTF-16, which as signed bytes are all at most a space. */
    private static boolean looksLikeJson(byte[] document) {
        for (byte octet : document) {
            if (octet > ' ') {
                return octet == '{' || octet == '[' || octet == '/';
            }
        }
        return false;
    }

    private void readJson(byte[] document) {
        JsonFactory json = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(FieldReader.MAX_NESTING)
                        .build())
                .build();
        try (JsonParser in = json.createParser(document)) {
            try {
                readObject(in);
            } catch (JsonProcessingException e) {
                throw at(e.getLocation() == null ? in.currentLocation() : e.getLocation())
                        .error(FieldJson.problem(e).replaceAll(", from `.*`", ""));
            }
        } catch (IOException e) {
            throw new InvalidValueException("not valid text: " + e.getMessage());
        }
    }

    private void readObject(JsonParser in) throws IOException {
        if (in.nextToken() != JsonToken.START_OBJECT) {
            throw at(in.currentTokenLocation()).error(NOT_AN_OBJECT);
        }
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            Position position = at(in.currentTokenLocation());
            Section<?> section = begin(name, position);
            if (in.nextToken() != JsonToken.START_ARRAY || section == null) {
                field(name, section, FieldJson.read(in), position);
                continue;
            }
            while (in.nextToken() != JsonToken.END_ARRAY) {
                Position start = at(in.currentTokenLocation());
                entry(section, FieldJson.read(in), start);
            }
        }
        if (in.nextToken() != null) {
            throw at(in.currentTokenLocation()).error("more follows the end of the definitions");
        }
    }

    private static Position at(JsonLocation location) {
        return new Position(location.getLineNr(), location.getColumnNr());
    }
}
