package mqsh.topology.diff;

import java.util.List;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * An entry that is added, removed or altered.
 *
 * @param item as it is afterwards or, if it is removed, as it was
 * @param replaced the former entry, if it is altered
 */
public record Change<T>(
        Kind kind,
        Section<T> section,
        Item<T> item,
        @Nullable Item<T> replaced,
        List<String> differences) {
    public enum Kind {
        ADD,
        REMOVE,
        CHANGE
    }

    public String subject() {
        return TopologyPhrases.entry(section, item.value());
    }

    /** The change that undoes this one. */
    public Change<T> inverse() {
        return replaced != null
                ? new Change<>(kind, section, replaced, item, differences)
                : new Change<>(kind == Kind.ADD ? Kind.REMOVE : Kind.ADD, section, item, null, differences);
    }
}
