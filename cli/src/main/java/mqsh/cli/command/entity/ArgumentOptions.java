package mqsh.cli.command.entity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedText;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Suggestions;
import mqsh.model.FieldTable;
import mqsh.model.FieldType;
import mqsh.model.FieldValue;
import mqsh.model.entity.QueueArgument;
import picocli.CommandLine.Option;

/** The {@code --arg} option. It gives each known argument the type that brokers expect. */
public final class ArgumentOptions {
    @Option(
            names = "--arg",
            paramLabel = "NAME=VALUE",
            description = "An argument, such as x-message-ttl=30s. May be repeated. Write NAME:int=5 to give a type to"
                    + " one that mqsh does not know.")
    private List<String> pairs = new ArrayList<>();

    FieldTable ofExchange() {
        return TypedText.table("--arg", pairs);
    }

    public FieldTable ofQueue() {
        return TypedText.table("--arg", pairs, ArgumentOptions::queueArgument);
    }

    private static FieldValue queueArgument(String name, String text) {
        if (QueueArgument.ofArgument(name).isEmpty()) {
            // A broker ignores an argument that it does not know, so a typo would go unnoticed.
            String suggestion = Suggestions.didYouMean(
                    name,
                    Arrays.stream(QueueArgument.values())
                            .map(QueueArgument::argument)
                            .toList());
            if (!suggestion.isEmpty()) {
                throw new UsageException("unknown queue argument")
                        .and(suggestion)
                        .and("To pass it as it is, write " + name + ":string=" + text);
            }
        }
        return typed(name, text);
    }

    /** The value of a queue argument, or of the policy key that is its name without {@code x-}. */
    public static FieldValue typed(String name, String text) {
        QueueArgument known = QueueArgument.ofArgument(name).orElse(null);
        if (known == null) {
            return name.startsWith("x-") && text.matches("-?\\d{1,18}")
                    ? TypedText.value(FieldType.LONG, text)
                    : FieldValue.of(text);
        }
        boolean isDuration = known.isDuration() && text.matches("[\\d.]+ ?[a-z]+");
        return isDuration ? FieldValue.of(Durations.parse(text).toMillis()) : TypedText.value(known.type(), text);
    }
}
