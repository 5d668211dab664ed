package mqsh.topology.lint;

import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;

/** What RabbitMQ demands of names and arguments in any section. */
record ValueChecks(Findings report) {
    /** RabbitMQ's API refuses a null at any depth of the arguments. The embedded broker accepts one. */
    <T> void checkNoNull(Section<T> section, Item<T> item, FieldTable arguments) {
        arguments.entries().forEach((name, value) -> {
            if (report.version().isKnown() && item.position().isKnown() && hasNull(value)) {
                report.add(
                        Rule.INVALID_ARGUMENT,
                        section,
                        item,
                        name + ": an argument cannot be null",
                        "give it a value, or remove it");
            }
        });
    }

    private static boolean hasNull(FieldValue value) {
        return value == FieldValue.None.VOID
                || (value instanceof FieldTable table
                        && table.entries().values().stream().anyMatch(ValueChecks::hasNull))
                || (value instanceof FieldValue.Array array
                        && array.values().stream().anyMatch(ValueChecks::hasNull));
    }

    /** RabbitMQ removes line breaks from a name, so it would make another queue or exchange than the one named. */
    <T> void checkOneLine(Section<T> section, Item<T> item, String name) {
        if (report.version().isKnown() && (name.contains("\n") || name.contains("\r"))) {
            report.add(
                    Rule.INVALID_NAME, section, item, "the name has a line break, which a broker drops", "remove it");
        }
    }
}
