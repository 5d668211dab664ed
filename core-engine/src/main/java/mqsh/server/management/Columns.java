package mqsh.server.management;

import java.util.HashMap;
import java.util.Map;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/**
 * The fields that {@code ?columns=name,message_stats.publish} asks for. A node without children selects the whole
 * value.
 */
record Columns(Map<String, Columns> children) {
    static Columns of(@Nullable String list) {
        Columns root = new Columns(new HashMap<>());
        if (list != null && !list.isEmpty()) {
            for (String column : list.split(",", -1)) {
                Columns node = root;
                for (String name : column.split("\\.", FieldReader.MAX_NESTING)) {
                    node = node.children.computeIfAbsent(name, unused -> new Columns(new HashMap<>()));
                }
            }
        }
        return root;
    }

    FieldValue select(FieldValue value) {
        if (children.isEmpty()) {
            return value;
        }
        if (value instanceof FieldValue.Array array) {
            return new FieldValue.Array(
                    array.values().stream().map(this::select).toList());
        }
        if (!(value instanceof FieldTable table)) {
            return value;
        }
        FieldTable.Builder selected = FieldTable.builder();
        table.entries().forEach((name, field) -> {
            Columns child = children.get(name);
            if (child != null) {
                selected.put(name, child.select(field));
            }
        });
        return selected.build();
    }
}
