package mqsh.model;

import java.util.regex.Pattern;

/** A user's regular expression, searched for with bounded effort, so that its backtracking cannot stall a thread. */
public record BoundedPattern(Pattern pattern) {
    private static final int MAX_STEPS = 1_000_000;

    public enum Search {
        FOUND,
        NOT_FOUND,
        GAVE_UP
    }

    public static BoundedPattern compile(String expression) {
        return new BoundedPattern(Pattern.compile(expression));
    }

    /** Giving up counts as no match, as it does on RabbitMQ. */
    public boolean isFoundIn(String text) {
        return search(text) == Search.FOUND;
    }

    public Search search(String text) {
        try {
            return pattern.matcher(new Metered(text)).find() ? Search.FOUND : Search.NOT_FOUND;
        } catch (OutOfSteps | StackOverflowError e) {
            return Search.GAVE_UP;
        }
    }

    private static final class OutOfSteps extends RuntimeException {}

    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw new OutOfSteps();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
