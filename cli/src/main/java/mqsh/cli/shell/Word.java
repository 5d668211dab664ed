package mqsh.cli.shell;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Suggestions;
import org.jspecify.annotations.Nullable;

/** One word of a statement, with its quotes removed and its variables yet to be filled in. */
record Word(int start, int end, List<Part> parts) {
    /**
     * Text as it stands, or a variable.
     *
     * @param text for a variable its default, if it has one
     */
    record Part(@Nullable String variable, @Nullable String text) {}

    /** A value is never split into several words, nor read as anything but text. */
    String expand(Map<String, String> variables) {
        StringBuilder word = new StringBuilder();
        for (Part part : parts) {
            String name = part.variable();
            String value = name == null ? null : variables.get(name);
            if (part.text() != null && (value == null || value.isEmpty())) {
                value = part.text();
            }
            if (value == null) {
                throw Failure.usage(name + " is not set")
                        .and(Suggestions.didYouMean(String.valueOf(name), variables.keySet()))
                        .and("Set it, or put the $ in single quotes");
            }
            word.append(value);
        }
        return word.toString();
    }

    /** With each variable as {@code ${NAME}}. */
    String text() {
        return parts.stream()
                .map(part -> part.variable() == null ? part.text() : "${" + part.variable() + "}")
                .collect(Collectors.joining());
    }

    boolean hasVariable() {
        return parts.stream().anyMatch(part -> part.variable() != null);
    }
}
