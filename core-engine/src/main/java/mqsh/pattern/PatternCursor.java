package mqsh.pattern;

import java.util.function.IntPredicate;

/** A position in a pattern's bytes. */
final class PatternCursor {
    static final int END = -1;

    private final String text;
    int position;

    /** Between {@code \Q} and {@code \E}, where every byte stands for itself. */
    boolean quoting;

    PatternCursor(String text) {
        this.text = text;
    }

    int peek() {
        return peek(0);
    }

    int peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : END;
    }

    /** @param missing what is wrong if the pattern ends here */
    int next(String missing) {
        if (peek() == END) {
            throw PatternException.invalid(missing);
        }
        return text.charAt(position++);
    }

    boolean take(String expected) {
        boolean there = text.startsWith(expected, position);
        position += there ? expected.length() : 0;
        return there;
    }

    String takeWhile(IntPredicate wanted, int most) {
        int start = position;
        while (position - start < most && peek() != END && wanted.test(peek())) {
            position++;
        }
        return text.substring(start, position);
    }

    String takeWhile(IntPredicate wanted) {
        return takeWhile(wanted, Integer.MAX_VALUE);
    }

    /** The text before the closing character, which is passed too. */
    String takeUntil(char closing) {
        String inside = takeWhile(value -> value != closing);
        next("a '" + closing + "' is missing");
        return inside;
    }

    /** Passes any {@code \Q} and {@code \E} here. */
    void passQuoteMarks() {
        while (true) {
            if (take("\\E")) {
                quoting = false;
            } else if (!quoting && take("\\Q")) {
                quoting = true;
            } else {
                return;
            }
        }
    }
}
