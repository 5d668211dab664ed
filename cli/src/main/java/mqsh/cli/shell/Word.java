package mqsh.cli.shell;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Suggestions;
import org.jspecify.annotations.Nullable;

/** One word of a statement, with its quotes removed and its variables and commands yet to be filled in. */
record Word(int start, int end, List<Part> parts) {
    sealed interface Part {}

    record Text(String text) implements Part {}

    /** @param otherwise its default, if it has one */
    record Variable(String name, @Nullable String otherwise) implements Part {}

    /** {@code $(COMMAND)}, which stands from {@code start} to {@code end} in the source. */
    record Substitution(int start, int end, Statement command) implements Part {}

    /** A value is never split into several words, nor read as anything but text. */
    String expand(Map<String, String> variables, Function<Statement, String> output) {
        StringBuilder word = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Text text) {
                word.append(text.text());
            } else if (part instanceof Variable variable) {
                word.append(value(variable, variables));
            } else if (part instanceof Substitution substitution) {
                word.append(output.apply(substitution.command()));
            }
        }
        return word.toString();
    }

    private static String value(Variable variable, Map<String, String> variables) {
        String value = variables.get(variable.name());
        if (variable.otherwise() != null && (value == null || value.isEmpty())) {
            return variable.otherwise();
        }
        if (value == null) {
            throw new UsageException(variable.name() + " is not set")
                    .and(Suggestions.didYouMean(variable.name(), variables.keySet()))
                    .and("Set it, or put the $ in single quotes");
        }
        return value;
    }

    /** With each variable as {@code ${NAME}}, and each command as {@code $()}. */
    String text() {
        return parts.stream().map(Word::text).collect(Collectors.joining());
    }

    static String text(Part part) {
        if (part instanceof Variable variable) {
            return "${" + variable.name() + "}";
        }
        return part instanceof Text text ? text.text() : "$()";
    }

    boolean hasVariable() {
        return parts.stream().anyMatch(part -> !(part instanceof Text));
    }

    List<Substitution> substitutions() {
        return parts.stream()
                .filter(Substitution.class::isInstance)
                .map(Substitution.class::cast)
                .toList();
    }
}
