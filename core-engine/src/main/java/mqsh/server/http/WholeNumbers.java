package mqsh.server.http;

import mqsh.model.InvalidValueException;

/** Reads the numbers in a request's parameters. */
public final class WholeNumbers {
    private WholeNumbers() {}

    public static long parse(String name, String text) {
        if (!text.matches("[0-9]{1,18}")) {
            throw new InvalidValueException("'" + name + "' must be a whole number that is not negative");
        }
        return Long.parseLong(text);
    }
}
