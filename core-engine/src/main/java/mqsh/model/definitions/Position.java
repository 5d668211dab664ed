package mqsh.model.definitions;

import mqsh.model.InvalidValueException;

/** A place in a file, counted from 1. */
public record Position(int line, int column) {
    /** For what did not come from a file. */
    public static final Position NONE = new Position(0, 0);

    public boolean isKnown() {
        return line > 0;
    }

    InvalidValueException error(String problem) {
        return new InvalidValueException(isKnown() ? "line " + line + ", column " + column + ": " + problem : problem);
    }
}
