package mqsh.pattern;

import java.util.BitSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what stands for one byte: a class in brackets, or an escape such as {@code \d} or {@code \x41}. */
record SetReader(PatternCursor in, ByteSets sets) {
    private static final String UNCLOSED = "a ']' is missing";

    /** Whether {@code :name:]} follows the bracket that was just read. */
    boolean atPosixClass() {
        int mark = in.peek();
        if (mark != ':' && mark != '.' && mark != '=') {
            return false;
        }
        for (int ahead = 1; in.peek(ahead + 1) != PatternCursor.END; ahead++) {
            int here = in.peek(ahead);
            int next = in.peek(ahead + 1);
            if (here == '\\' && (next == ']' || next == '\\')) {
                ahead++;
            } else if (here == ']' || (here == '[' && next == mark)) {
                return false;
            } else if (here == mark && next == ']') {
                return true;
            }
        }
        return false;
    }

    /** After the opening bracket. */
    BitSet bracketed(boolean caseless) {
        if (atPosixClass()) {
            throw PatternException.invalid("a POSIX class belongs inside brackets, as in [[:digit:]]");
        }
        in.passQuoteMarks();
        boolean negated = !in.quoting && in.take("^");
        BitSet members = new BitSet(ByteSets.SIZE);
        in.passQuoteMarks();
        do {
            members.or(member(caseless));
            in.passQuoteMarks();
        } while (in.quoting || !in.take("]"));
        return negated ? ByteSets.not(members) : members;
    }

    private BitSet member(boolean caseless) {
        BitSet named = namedSet(caseless);
        if (named != null) {
            if (sets.dialect() == PcreDialect.PCRE2 && atRange()) {
                throw PatternException.invalid("a range cannot begin with a class");
            }
            return named;
        }
        int first = singleByte();
        int last = first;
        in.passQuoteMarks();
        if (atRange()) {
            in.position++;
            in.passQuoteMarks();
            if (namedSet(caseless) != null) {
                throw PatternException.invalid("a range cannot end with a class");
            }
            last = singleByte();
            if (last < first) {
                throw PatternException.invalid("a range is out of order");
            }
        }
        BitSet range = new BitSet(ByteSets.SIZE);
        range.set(first, last + 1);
        return caseless ? sets.folded(range) : range;
    }

    private boolean atRange() {
        return !in.quoting && in.peek() == '-' && in.peek(1) != ']';
    }

    private @Nullable BitSet namedSet(boolean caseless) {
        int start = in.position;
        if (!in.quoting && in.take("[") && atPosixClass()) {
            if (!in.take(":")) {
                throw PatternException.invalid("POSIX collating elements are not supported");
            }
            boolean negated = in.take("^");
            String name = in.takeUntil(':');
            BitSet set = sets.posix(caseless && (name.equals("upper") || name.equals("lower")) ? "alpha" : name);
            if (!in.take("]")) {
                throw PatternException.invalid(UNCLOSED);
            }
            return negated ? ByteSets.not(set) : set;
        }
        in.position = start;
        BitSet set = !in.quoting && in.take("\\") ? escapedSet(caseless) : null;
        in.position = set == null ? start : in.position;
        return set;
    }

    private int singleByte() {
        int value = in.next(UNCLOSED);
        if (in.quoting || value != '\\') {
            return value;
        }
        if (in.take("b")) {
            return '\b';
        }
        // Outside brackets these begin a reference to a group.
        return "89gk".indexOf(in.peek()) >= 0 ? in.next(UNCLOSED) : escapedByte();
    }

    /** After a backslash; null, with nothing read, if no set is named. */
    @Nullable
    BitSet escapedSet(boolean caseless) {
        int letter = in.peek();
        if (letter == 'p' || letter == 'P') {
            in.position++;
            String name = in.take("{") ? in.takeUntil('}') : Character.toString(in.next("\\p lacks a name"));
            boolean negated = (letter == 'P') != name.startsWith("^");
            BitSet set = category(name.startsWith("^") ? name.substring(1) : name, caseless);
            return negated ? ByteSets.not(set) : set;
        }
        BitSet set = sets.escaped(letter);
        in.position += set == null ? 0 : 1;
        return set;
    }

    /** Unicode's general categories, of the byte's value as a code point. */
    private BitSet category(String name, boolean caseless) {
        if (!name.matches("[LMNPSZC]|L[lmotu]|N[dlo]|P[cdefios]|S[ckmo]|Z[lps]|C[cf]")) {
            throw PatternException.unsupported("\\p{" + name + "}");
        }
        boolean anyCase = caseless && sets.dialect() == PcreDialect.PCRE2 && name.matches("L[ltu]");
        Pattern category = Pattern.compile("\\p{" + (anyCase ? "LC" : name) + "}");
        return ByteSets.where(
                value -> category.matcher(Character.toString(value)).matches());
    }

    /** After a backslash. */
    int escapedByte() {
        if (in.peek() >= '0' && in.peek() <= '7') {
            return number(in.takeWhile(value -> value >= '0' && value <= '7', 3), 8);
        }
        int letter = in.next("it ends with a backslash");
        int control = "aefnrt".indexOf(letter);
        if (control >= 0) {
            return "\007\033\f\n\r\t".charAt(control);
        }
        if ((letter == 'x' || letter == 'o') && in.take("{")) {
            return number(in.takeUntil('}').strip(), letter == 'x' ? 16 : 8);
        }
        boolean strict = sets.dialect() == PcreDialect.PCRE2;
        if (letter == 'x') {
            String digits = in.takeWhile(value -> value < 0x80 && Character.digit(value, 16) >= 0, 2);
            return number(strict ? digits : "0" + digits, 16);
        }
        if (letter == 'c' && in.peek() >= ' ' && in.peek() <= '~') {
            return Character.toUpperCase(in.next("")) ^ '@';
        }
        if ("coLlNUu".indexOf(letter) >= 0 || (strict && letter < 0x80 && Character.isLetterOrDigit(letter))) {
            throw PatternException.invalid("\\" + (char) letter + " means nothing there");
        }
        return letter;
    }

    private static int number(String digits, int radix) {
        try {
            int value = Integer.parseUnsignedInt(digits, radix);
            if (value >= 0 && value < ByteSets.SIZE) {
                return value;
            }
        } catch (NumberFormatException notDigits) {
            throw PatternException.invalid("an escape lacks its digits");
        }
        throw PatternException.invalid("an escape names more than one byte");
    }
}
