package mqsh.cli.driver;

import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/** The text of JMS message selectors, for every protocol that passes one to a broker. */
public final class SelectorText {
    private SelectorText() {}

    /** The value of {@code --selector}, or null without it. */
    public static @Nullable String given(ReadRequest request) {
        String selector = request.options().value(DriverOption.SELECTOR).orElse(null);
        if (selector != null && selector.isBlank()) {
            throw new UsageException(
                    "--selector is empty, which would select every message. Give one, or leave it out");
        }
        return selector;
    }

    /** The text as a string literal of a selector. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
