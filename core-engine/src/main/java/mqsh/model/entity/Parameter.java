package mqsh.model.entity;

import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import org.jspecify.annotations.Nullable;

/** A runtime parameter, such as a shovel or a federation upstream. A global one has no component. */
public record Parameter(String component, String name, FieldValue value) {
    public static final String VHOST_LIMITS = "vhost-limits";
    public static final String SHOVEL = "shovel";
    public static final String UPSTREAM = "federation-upstream";
    public static final String UPSTREAM_SET = "federation-upstream-set";

    public static Parameter fromTable(FieldTable table) {
        DefinitionFields fields = new DefinitionFields(table);
        FieldValue value = table.get("value");
        return new Parameter(
                fields.text("component", ""), fields.text("name"), value == null ? FieldValue.None.VOID : value);
    }

    /** Whether it limits a virtual host's connections or queues. */
    public boolean isLimits() {
        return component.equals(VHOST_LIMITS);
    }

    public boolean isShovel() {
        return component.equals(SHOVEL);
    }

    public boolean isUpstream() {
        return component.equals(UPSTREAM);
    }

    /** The plugin that the parameter configures, such as {@code shovel}, or null if mqsh does not know it. */
    public @Nullable String plugin() {
        return switch (component) {
            case SHOVEL -> "shovel";
            case UPSTREAM, UPSTREAM_SET -> "federation";
            default -> null;
        };
    }

    public FieldTable toTable() {
        return FieldTable.builder()
                .put("component", component.isEmpty() ? null : component)
                .put("name", name)
                .put("value", value)
                .build();
    }
}
