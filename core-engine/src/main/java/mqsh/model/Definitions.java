package mqsh.model;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/**
 * A RabbitMQ definitions document of any version. It holds what the document says, faults and duplicates too, in the
 * document's order. {@link DefinitionsWriter} writes one.
 */
public final class Definitions {
    public static final int MAX_BYTES = 256 << 20;

    private final FieldTable header;
    private final Map<Section<?>, List<Item<?>>> sections;

    private Definitions(FieldTable header, Map<Section<?>, List<Item<?>>> sections) {
        this.header = header;
        this.sections = sections;
    }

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

    /** The top-level fields that are not a {@link Section}, such as {@code rabbit_version}. */
    public FieldTable header() {
        return header;
    }

    @SuppressWarnings("unchecked") // The builder files an item only under a section of its type.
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
        Builder placed = builder().header(header);
        Section.ALL.forEach(section -> place(section, vhost, placed));
        return placed.build();
    }

    public Definitions filter(BiPredicate<Section<?>, Item<?>> keep) {
        Map<Section<?>, List<Item<?>>> kept = new HashMap<>();
        sections.forEach((section, items) -> kept.put(
                section, items.stream().filter(item -> keep.test(section, item)).toList()));
        return new Definitions(header, kept);
    }

    private <T> void place(Section<T> section, String vhost, Builder placed) {
        for (Item<T> item : items(section)) {
            if (!section.belongsToVhost() || !item.vhost().isEmpty()) {
                placed.add(section, item);
            } else if (item.value() instanceof Permission old) {
                Permission moved = new Permission(old.user(), vhost, old.configure(), old.write(), old.read());
                placed.add(Section.PERMISSIONS, new Item<>(vhost, moved, item.extras(), item.position()));
            } else {
                placed.add(section, item.in(vhost));
            }
        }
    }

    /** Good for one document. */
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
