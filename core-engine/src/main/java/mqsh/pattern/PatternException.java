package mqsh.pattern;

/** Why a pattern cannot be compiled, as words that follow the pattern in a sentence. */
public final class PatternException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean invalid;

    private PatternException(String message, boolean invalid) {
        super(message);
        this.invalid = invalid;
    }

    static PatternException invalid(String problem) {
        return new PatternException("is not a regular expression: " + problem, true);
    }

    static PatternException unsupported(String construct) {
        return new PatternException("uses " + construct + ", which mqsh cannot evaluate", false);
    }

    /** Whether RabbitMQ refuses it too. If not, it may match any name there. */
    public boolean isInvalid() {
        return invalid;
    }
}
