package mqsh.pattern;

import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The named sets of bytes, such as {@code \w} and {@code [:digit:]}. Each call makes a new set. */
record ByteSets(PcreDialect dialect) {
    static final int SIZE = 256;

    static BitSet of(int value) {
        BitSet set = new BitSet(SIZE);
        set.set(value);
        return set;
    }

    static BitSet not(BitSet set) {
        set.flip(0, SIZE);
        return set;
    }

    /** Null if the letter after a backslash names no set. */
    @Nullable
    BitSet escaped(int letter) {
        BitSet set = switch (letter | ' ') {
            case 'd' -> posix("digit");
            case 's' -> posix("space");
            case 'w' -> posix("word");
            case 'h' -> where(value -> value == '\t' || value == ' ' || value == 0xA0);
            case 'v' -> where(value -> (value >= '\n' && value <= '\r') || value == 0x85);
            default -> null;
        };
        return set != null && letter < 'a' ? not(set) : set;
    }

    BitSet posix(String name) {
        return where(
                switch (name) {
                    case "alpha" -> this::isLetter;
                    case "digit" -> ByteSets::isDigit;
                    case "alnum" -> value -> isLetter(value) || isDigit(value);
                    case "word" -> this::isWord;
                    case "upper" -> value -> isLetter(value) && Character.isUpperCase(value);
                    case "lower" -> value -> isLetter(value) && !Character.isUpperCase(value);
                    case "xdigit" -> value -> value < 0x80 && Character.digit(value, 16) >= 0;
                    case "space" -> ByteSets::isSpace;
                    case "blank" -> value -> value == ' ' || value == '\t';
                    case "ascii" -> value -> value < 0x80;
                    case "cntrl" -> value -> isKnown(value) && Character.isISOControl(value);
                    case "print" -> this::isPrintable;
                    case "graph" -> value -> isPrintable(value) && value != ' ';
                    case "punct" -> value -> isPrintable(value) && value != ' ' && !isLetter(value) && !isDigit(value);
                    default -> throw PatternException.invalid("there is no POSIX class '" + name + "'");
                });
    }

    /** Adds the other case of each letter. */
    BitSet folded(BitSet set) {
        BitSet both = (BitSet) set.clone();
        for (int value = set.nextSetBit(0); value >= 0; value = set.nextSetBit(value + 1)) {
            int other = value ^ ' ';
            if (isLetter(value) && isLetter(other) && Character.isUpperCase(value) != Character.isUpperCase(other)) {
                both.set(other);
            }
        }
        return both;
    }

    boolean isWord(int value) {
        return value >= 0 && (isLetter(value) || isDigit(value) || value == '_');
    }

    static boolean isDigit(int value) {
        return value >= '0' && value <= '9';
    }

    static boolean isSpace(int value) {
        return value == ' ' || (value >= '\t' && value <= '\r');
    }

    private boolean isKnown(int value) {
        return value < 0x80 || dialect == PcreDialect.PCRE1;
    }

    private boolean isLetter(int value) {
        return isKnown(value) && Character.isLetter(value);
    }

    private boolean isPrintable(int value) {
        return isKnown(value) && !Character.isISOControl(value);
    }

    static BitSet where(IntPredicate member) {
        BitSet set = new BitSet(SIZE);
        for (int value = 0; value < SIZE; value++) {
            set.set(value, member.test(value));
        }
        return set;
    }
}
