package mqsh.model.definitions;

import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import mqsh.model.Definitions;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads definitions in YAML 1.2, with anchors and merge keys. */
final class DefinitionsYaml {
    /** In these fields of an entry, {@code 1.10} or {@code true} is a name and not a number or a flag. */
    private static final Set<String> TEXT_FIELDS =
            Set.of("name", "vhost", "source", "destination", "routing_key", "pattern", "user", "password", "exchange");

    private static final int ENTRY_DEPTH = 2;
    private static final String TOO_DEEP = "values nest deeper than " + FieldReader.MAX_NESTING;

    private final DefinitionsReader reader;
    private final byte[] document;
    /** Aliases of aliases grow exponentially, so what they expand to is counted. */
    private long valuesLeft;

    DefinitionsYaml(DefinitionsReader reader, byte[] document) {
        this.reader = reader;
        this.document = document;
        this.valuesLeft = 100_000 + 2L * document.length;
    }

    void read() {
        Node root = compose().orElseThrow(() -> new Position(1, 1).error("there are no definitions in it"));
        if (!(root instanceof MappingNode fields)) {
            throw at(root).error(DefinitionsReader.NOT_AN_OBJECT);
        }
        for (NodeTuple field : fields.getValue()) {
            String name = key(field);
            Section<?> section = reader.begin(name, at(field.getKeyNode()));
            if (section != null && field.getValueNode() instanceof SequenceNode entries) {
                entries.getValue().forEach(entry -> reader.entry(section, value(entry, ENTRY_DEPTH), at(entry)));
            } else {
                reader.field(name, section, value(field.getValueNode(), ENTRY_DEPTH + 1), at(field.getKeyNode()));
            }
        }
    }

    private Optional<Node> compose() {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setCodePointLimit(Definitions.MAX_BYTES)
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .build();
        try {
            return new Compose(settings).composeInputStream(new ByteArrayInputStream(document));
        } catch (MarkedYamlEngineException e) {
            if (String.valueOf(e.getContext()).contains("single document")) {
                throw at(e.getProblemMark())
                        .error(
                                "a second YAML document begins here, and definitions are one. If these are Kubernetes manifests, take the definitions out of their Secret or ConfigMap");
            }
            String context = e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
            throw at(e.getProblemMark()).error(context + e.getProblem());
        } catch (YamlEngineException e) {
            throw new InvalidValueException("neither JSON nor YAML text: " + e.getMessage());
        } catch (StackOverflowError e) {
            // The library's composer is recursive and has no limit of its own.
            throw new InvalidValueException(TOO_DEEP);
        }
    }

    private FieldValue value(Node node, int depth) {
        if (depth > FieldReader.MAX_NESTING || --valuesLeft < 0) {
            throw at(node).error(valuesLeft < 0 ? "aliases expand to far more than the file holds" : TOO_DEEP);
        }
        if (node instanceof MappingNode mapping) {
            FieldTable.Builder table = FieldTable.builder();
            for (NodeTuple field : mapping.getValue()) {
                String name = key(field);
                table.put(
                        name,
                        depth == ENTRY_DEPTH
                                        && TEXT_FIELDS.contains(name)
                                        && field.getValueNode() instanceof ScalarNode text
                                ? text(name, text)
                                : value(field.getValueNode(), depth + 1));
            }
            return table.build();
        }
        if (node instanceof SequenceNode sequence) {
            List<FieldValue> values = new ArrayList<>();
            sequence.getValue().forEach(element -> values.add(value(element, depth + 1)));
            return new FieldValue.Array(values);
        }
        return scalar((ScalarNode) node);
    }

    private static FieldValue text(String name, ScalarNode node) {
        if (node.isPlain() && node.getValue().isEmpty()) {
            throw at(node).error(
                            "'" + name + "' has no value: write '' for an empty one, and quote one that starts with #");
        }
        return node.getTag().equals(Tag.NULL) ? FieldValue.None.VOID : FieldValue.of(node.getValue());
    }

    private static FieldValue scalar(ScalarNode node) {
        String text = node.getValue();
        Tag tag = node.getTag();
        try {
            if (tag.equals(Tag.INT)) {
                int radix = text.startsWith("0x") ? 16 : text.startsWith("0o") ? 8 : 10;
                return FieldValue.of(Long.parseLong(radix == 10 ? text : text.substring(2), radix));
            }
            if (tag.equals(Tag.FLOAT)) {
                return new FieldValue.Floating(FieldType.DOUBLE, Double.parseDouble(text));
            }
        } catch (NumberFormatException e) {
            throw at(node).error("the number " + text + " is out of range; quote it if it is text");
        }
        if (tag.equals(Tag.BOOL)) {
            return FieldValue.of(Boolean.parseBoolean(text));
        }
        return tag.equals(Tag.NULL) ? FieldValue.None.VOID : FieldValue.of(text);
    }

    private static String key(NodeTuple field) {
        if (field.getKeyNode() instanceof ScalarNode name) {
            return name.getValue();
        }
        throw at(field.getKeyNode()).error("a field's name must be text");
    }

    private static Position at(Node node) {
        return at(node.getStartMark());
    }

    private static Position at(Optional<Mark> mark) {
        return mark.map(place -> new Position(place.getLine() + 1, place.getColumn() + 1))
                .orElse(Position.NONE);
    }
}
