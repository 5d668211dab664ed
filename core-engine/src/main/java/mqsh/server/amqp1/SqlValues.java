package mqsh.server.amqp1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import java.util.stream.IntStream;
import mqsh.amqp1.Encoded;
import mqsh.model.InvalidValueException;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/** The values of a {@link SqlFilter}: booleans, strings, whole numbers and doubles. Null is unknown. */
final class SqlValues {
    private static final int ANY = -1;
    private static final int ONE = -2;

    private SqlValues() {}

    static @Nullable Object of(Encoded value) {
        if (value.isString() || value.isSymbol() || value.isBinary()) {
            return textOf(value.content());
        }
        Object scalar = value.scalar();
        if (scalar instanceof Float || scalar instanceof Double) {
            return ((Number) scalar).doubleValue();
        } else if (scalar instanceof UnsignedLong number) {
            return number.bigIntegerValue();
        } else if (scalar instanceof UUID id) {
            return textOf(HexFormat.of().parseHex(id.toString().replace("-", "")));
        }
        return scalar instanceof Number number ? BigInteger.valueOf(number.longValue()) : scalar;
    }

    /** Strings and binary data are one type. */
    static String textOf(byte[] bytes) {
        return requireNonNullElse(Utf8.decodeOrNull(bytes), "\uD800" + new String(bytes, ISO_8859_1));
    }

    static @Nullable Object apply(@Nullable Object left, String operator, @Nullable Object right) {
        if (operator.equals("AND") || operator.equals("OR")) {
            Boolean decisive = operator.equals("OR");
            if (decisive.equals(left) || decisive.equals(right)) {
                return decisive;
            }
            return left instanceof Boolean && right instanceof Boolean ? left : null;
        }
        if (left == null || right == null) {
            return null;
        }
        if ("+-*/%".contains(operator)) {
            return left instanceof Number a && right instanceof Number b ? arithmetic(a, operator, b) : null;
        }
        Integer order = order(left, right);
        boolean equal = order == null ? left.equals(right) : order == 0;
        return switch (operator) {
            case "=" -> equal;
            case "<>", "!=" -> !equal;
            default -> order != null && (equal ? operator.endsWith("=") : operator.startsWith(order < 0 ? "<" : ">"));
        };
    }

    /** Compiles a LIKE pattern for {@link #like}. */
    static int[] pattern(String text, @Nullable String escape) {
        if (escape != null && escape.codePointCount(0, escape.length()) != 1) {
            throw new InvalidValueException("ESCAPE takes one character");
        }
        IntStream.Builder pattern = IntStream.builder();
        boolean escaped = false;
        for (int point : text.codePoints().toArray()) {
            boolean escapes = !escaped && escape != null && point == escape.codePointAt(0);
            if (!escapes) {
                pattern.add(escaped ? point : point == '%' ? ANY : point == '_' ? ONE : point);
            }
            escaped = escapes;
        }
        if (escaped) {
            throw new InvalidValueException("a pattern ends with its escape character");
        }
        return pattern.build().toArray();
    }

    /**
     * Matches a LIKE pattern. It backtracks only to the last wildcard, so its time is at most the product of the two
     * lengths.
     */
    static boolean like(String subject, int[] pattern) {
        int[] text = subject.codePoints().toArray();
        int matched = 0;
        int wildcard = -1;
        int swallowed = 0;
        int at = 0;
        while (at < text.length) {
            if (matched < pattern.length && pattern[matched] == ANY) {
                wildcard = matched++;
                swallowed = at;
            } else if (matched < pattern.length && (pattern[matched] == ONE || pattern[matched] == text[at])) {
                matched++;
                at++;
            } else if (wildcard >= 0) {
                matched = wildcard + 1;
                at = ++swallowed;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, matched, pattern.length).allMatch(point -> point == ANY);
    }

    private static @Nullable Integer order(Object left, Object right) {
        if (left instanceof BigInteger a && right instanceof BigInteger b) {
            return a.compareTo(b);
        } else if (left instanceof Number a && right instanceof Number b) {
            double difference = a.doubleValue() - b.doubleValue();
            return Double.isNaN(difference) ? null : Integer.valueOf((int) Math.signum(difference));
        }
        return left instanceof String a && right instanceof String b ? Integer.valueOf(a.compareTo(b)) : null;
    }

    private static @Nullable Object arithmetic(Number left, String operator, Number right) {
        if (left instanceof BigInteger a && right instanceof BigInteger b && !operator.equals("/")) {
            return switch (operator) {
                case "+" -> a.add(b);
                case "-" -> a.subtract(b);
                case "*" -> a.multiply(b);
                default -> b.signum() == 0 ? null : a.remainder(b);
            };
        }
        double a = left.doubleValue();
        double b = right.doubleValue();
        return switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            default -> operator.equals("/") && b != 0 ? (Object) (a / b) : null;
        };
    }
}
