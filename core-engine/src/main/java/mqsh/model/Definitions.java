package mqsh.model;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import mqsh.model.account.Permission;
import mqsh.model.definitions.DefinitionsReader;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.version.RabbitMqVersion;

/**
 * A RabbitMQ definitions document of any version. It holds what the document says, faults and duplicates too, in the
 * document's order. {@link mqsh.model.definitions.DefinitionsWriter} writes one.
 */
@PublicApi
public final class Definitions {
    public static final int MAX_BYTES = 256 << 20;

    private final FieldTable header;
    private final Map<Section<?>, List<Item<?>>> sections;

    private Definitions(FieldTable header, Map<Section<?>, List<Item<?>>> sections) {
        this.header = header;
        this.sections = sections;
    }

    @PublicApi.Excluded
    public static Builder builder() {
        return new Builder();
    }

    /** As {@link #read(InputStream, String)}, with the file's name. */
    public static Definitions read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        }
    }

    /** As {@link #parse}, with the name at the start of an error's message. */
    public static Definitions read(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new InvalidValueException(name + ": definitions can be at most " + (MAX_BYTES >> 20) + " MiB");
        }
        try {
            return parse(bytes);
        } catch (InvalidValueException e) {
            throw new InvalidValueException(name + ": " + e.getMessage());
        }
    }

    /** Takes JSON or YAML. Throws {@link InvalidValueException}, with the line and column, if it is malformed. */
    public static Definitions parse(byte[] document) {
        return DefinitionsReader.read(document);
    }

    /** For JSON that has been parsed already. */
    @PublicApi.Excluded
    public static Definitions parse(JsonParser json) throws IOException {
        return DefinitionsReader.read(json);
    }

    /** The top-level fields that are not a {@link Section}, such as {@code rabbit_version}. */
    public FieldTable header() {
        return header;
    }

    /** The version that the document names, as an export does; else the current one. */
    @PublicApi.Excluded
    public RabbitMqVersion version() {
        for (String field : List.of("rabbitmq_version", "rabbit_version")) {
            RabbitMqVersion named = RabbitMqVersion.parse(String.valueOf(header.get(field)));
            if (named.isKnown()) {
                return named;
            }
        }
        return RabbitMqVersion.CURRENT;
    }

    /** A copy that is checked by the rules of the given RabbitMQ version. */
    @PublicApi.Excluded
    public Definitions on(RabbitMqVersion version) {
        RabbitMqVersion known = version.isKnown() ? version : RabbitMqVersion.CURRENT;
        return new Definitions(header.with("rabbitmq_version", FieldValue.of(known.toString())), sections);
    }

    @SuppressWarnings("unchecked") // The builder files an item only under a section of its type.
    @PublicApi.Excluded
    public <T> List<Item<T>> items(Section<T> section) {
        List<?> items = sections.getOrDefault(section, List.of());
        return Collections.unmodifiableList((List<Item<T>>) items);
    }

    /** The virtual hosts that are declared, and those that an entry names. */
    public SortedSet<String> vhostNames() {
        SortedSet<String> names = new TreeSet<>();
        items(Section.VHOSTS).forEach(vhost -> names.add(vhost.value()));
        sections.values().forEach(items -> items.forEach(item -> names.add(item.vhost())));
        names.remove("");
        return names;
    }

    /** Puts the entries that name no virtual host, as in the export of a single one, into this one. */
    public Definitions withDefaultVhost(String vhost) {
        return withVhostRenamed("", vhost);
    }

    /** Moves a virtual host's entries, and its own declaration, to another name. */
    public Definitions withVhostRenamed(String from, String to) {
        Builder placed = builder().header(header);
        Section.ALL.forEach(section -> place(section, from, to, placed));
        return placed.build();
    }

    /** Leaves out the other virtual hosts and their entries. */
    public Definitions onlyVhosts(Set<String> kept) {
        return filter((section, item) -> item.value() instanceof String name
                ? kept.contains(name)
                : !section.belongsToVhost() || kept.contains(item.vhost()));
    }

    @PublicApi.Excluded
    public Builder toBuilder() {
        Builder copy = builder().header(header);
        sections.forEach((section, items) -> copy.sections.put(section, new ArrayList<>(items)));
        return copy;
    }

    @PublicApi.Excluded
    public Definitions filter(BiPredicate<Section<?>, Item<?>> keep) {
        Map<Section<?>, List<Item<?>>> kept = new HashMap<>();
        sections.forEach((section, items) -> kept.put(
                section, items.stream().filter(item -> keep.test(section, item)).toList()));
        return new Definitions(header, kept);
    }

    private <T> void place(Section<T> section, String from, String vhost, Builder placed) {
        for (Item<T> item : items(section)) {
            if (from.equals(item.value())) {
                placed.add(Section.VHOSTS, new Item<>("", vhost, item.extras(), item.position()));
            } else if (!section.belongsToVhost() || !item.vhost().equals(from)) {
                placed.add(section, item);
            } else if (item.value() instanceof Permission old) {
                Permission moved = new Permission(old.user(), vhost, old.configure(), old.write(), old.read());
                placed.add(Section.PERMISSIONS, new Item<>(vhost, moved, item.extras(), item.position()));
            } else {
                placed.add(section, item.in(vhost));
            }
        }
    }

    /** Builds one document, and must not be reused. */
    @PublicApi.Excluded
    public static final class Builder {
        private final Map<Section<?>, List<Item<?>>> sections = new HashMap<>();
        private FieldTable header = FieldTable.EMPTY;

        private Builder() {}

        public Builder header(FieldTable fields) {
            header = fields;
            return this;
        }

        public <T> Builder add(Section<T> section, Item<T> item) {
            sections.computeIfAbsent(section, unused -> new ArrayList<>()).add(item);
            return this;
        }

        /** The virtual host is empty for a section that belongs to none, and in the export of a single one. */
        public <T> Builder add(Section<T> section, String vhost, T value) {
            return add(section, Item.of(vhost, value));
        }

        public Definitions build() {
            return new Definitions(header, sections);
        }
    }
}
