package mqsh.topology;

import java.util.Collection;
import java.util.stream.Collectors;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.routing.ExchangeType;
import org.jspecify.annotations.Nullable;

/** How the parts of a topology are named to people. The text is not escaped. */
public final class TopologyPhrases {
    private TopologyPhrases() {}

    public static String exchange(String name) {
        return name.isEmpty() ? "the default exchange" : "exchange '" + name + "'";
    }

    /** A name that stands alone, in a tree or a box. */
    public static String exchangeName(String name) {
        return name.isEmpty() ? "(default)" : name;
    }

    /** Such as {@code queue 'orders'}. */
    public static <T> String entry(Section<T> section, T value) {
        return value instanceof Binding binding
                ? binding(binding)
                : section.noun() + " '" + String.join("' '", section.namesOf(value)) + "'";
    }

    public static String binding(Binding binding) {
        return "binding '" + binding.source() + "' -> " + (binding.toExchange() ? "exchange '" : "'")
                + binding.destination() + "'"
                + (binding.routingKey().isEmpty() ? "" : " with key '" + binding.routingKey() + "'")
                + (binding.arguments().isEmpty() ? "" : " (" + fields(binding.arguments()) + ")");
    }

    /** The key or headers that a binding matches on this type of exchange; empty if it matches everything. */
    public static String condition(Binding binding, @Nullable ExchangeType type) {
        if (type == ExchangeType.FANOUT) {
            return "";
        }
        if (type == ExchangeType.HEADERS) {
            return fields(binding.arguments());
        }
        if (type == ExchangeType.CONSISTENT_HASH) {
            return "weight " + binding.routingKey();
        }
        String key = binding.routingKey().isEmpty() ? "''" : binding.routingKey();
        return type != null || binding.arguments().isEmpty() ? key : key + " " + fields(binding.arguments());
    }

    /** Text is quoted where it could be taken for a number or a flag. */
    public static String value(FieldValue value) {
        return value instanceof FieldValue.Text text && text.value().matches("|true|false|null|-?[0-9.]+")
                ? "'" + value + "'"
                : value.toString();
    }

    public static String fields(FieldTable table) {
        return table.entries().entrySet().stream()
                .map(field -> field.getKey() + "=" + value(field.getValue()))
                .collect(Collectors.joining(" "));
    }

    /** The first few, and how many more. */
    public static String some(Collection<String> texts, int most) {
        return texts.stream().limit(most).collect(Collectors.joining(", "))
                + (texts.size() > most ? " and " + (texts.size() - most) + " more" : "");
    }

    public static String quoted(Collection<String> names, int most) {
        return some(names.stream().map(name -> "'" + name + "'").toList(), most);
    }

    public static boolean hasWildcardWord(String key) {
        if (key.indexOf('*') < 0 && key.indexOf('#') < 0) {
            return false;
        }
        String words = "." + key + ".";
        return words.contains(".*.") || words.contains(".#.");
    }
}
