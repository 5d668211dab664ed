package mqsh.cli.format.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.internal.misc.JsonNodeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic on fractions, so that nothing is rounded. Only functions such as {@code sqrt} and {@code log} yield doubles,
 * and what is computed from a double is one too. A number that is too long is an {@link ArithmeticException}.
 */
final class Numbers {
    static final int MAX_DIGITS = 1000;

    private static final BigInteger TOO_LONG = BigInteger.TEN.pow(MAX_DIGITS);

    /** From this value on, a double cannot hold every whole number. */
    private static final double FIRST_INEXACT_DOUBLE = 0x1p53;

    private Numbers() {}

    static ArithmeticException tooLong() {
        return new ArithmeticException("a number has more than " + MAX_DIGITS + " digits, which is the limit");
    }

    /** Converts a number in JSON's notation. */
    static JsonNode written(String json, boolean whole) {
        if (whole && json.length() <= 20 && !json.equals("-0")) {
            return json.length() <= 18 ? JsonNodeUtils.asNumericNode(Long.parseLong(json)) : of(new BigInteger(json));
        }
        return new ExactNumber(json);
    }

    /**
     * Converts any decimal notation, such as {@code 007} and {@code .5}. Throws NumberFormatException for other text.
     */
    static JsonNode parse(String text) {
        if (text.length() > MAX_DIGITS) {
            throw tooLong();
        }
        BigDecimal value = new BigDecimal(text);
        return fits(value) ? of(Fraction.of(value)) : new ExactNumber(value.toString());
    }

    static JsonNode of(BigInteger whole) {
        if (whole.abs().compareTo(TOO_LONG) >= 0) {
            throw tooLong();
        }
        return whole.bitLength() < Long.SIZE
                ? JsonNodeUtils.asNumericNode(whole.longValue())
                : new ExactNumber(whole.toString());
    }

    private static JsonNode of(Fraction value) {
        if (value.isWhole()) {
            return of(value.numerator());
        }
        double near = value.approximately();
        if (value.denominator().compareTo(TOO_LONG) > 0 || Double.isInfinite(near)) {
            // The denominator grows this large in a sum of many quotients.
            return approximate(near);
        }
        BigDecimal decimal = value.decimal();
        if (decimal != null) {
            return new ExactNumber(decimal.toPlainString());
        }
        BigDecimal shown = Math.abs(near) < 1e14 ? BigDecimal.valueOf(near) : value.decimal(3, RoundingMode.DOWN);
        return new ExactNumber(shown.toPlainString(), value);
    }

    /** Refuses a double so large that it would be printed as a whole number with wrong last digits. */
    static JsonNode approximate(double value) {
        if (Math.abs(value) >= FIRST_INEXACT_DOUBLE) {
            throw new ArithmeticException("a result near " + value + " cannot be computed exactly");
        }
        return JsonNodeUtils.asNumericNode(value);
    }

    static Fraction fraction(JsonNode number) {
        Fraction unending = unending(number);
        if (unending != null) {
            return unending;
        }
        BigDecimal value = number.decimalValue();
        if (!fits(value)) {
            throw tooLong();
        }
        return Fraction.of(value);
    }

    private static @Nullable Fraction unending(JsonNode number) {
        return number instanceof ExactNumber exact ? exact.unending() : null;
    }

    private static boolean fits(BigDecimal value) {
        return (long) value.precision() - value.scale() <= MAX_DIGITS && value.scale() <= MAX_DIGITS;
    }

    private static boolean isFinite(JsonNode number) {
        return !number.isDouble() || Double.isFinite(number.doubleValue());
    }

    /** As in jq, NaN is below every number, itself too. */
    static int compare(JsonNode a, JsonNode b) {
        if (a.isIntegralNumber() && b.isIntegralNumber()) {
            return Long.compare(a.longValue(), b.longValue());
        }
        if (!isFinite(a) || !isFinite(b)) {
            double left = isFinite(a) ? 0 : a.doubleValue();
            double right = isFinite(b) ? 0 : b.doubleValue();
            return Double.isNaN(left) ? -1 : Double.isNaN(right) ? 1 : Double.compare(left, right);
        }
        return unending(a) == null && unending(b) == null
                ? a.decimalValue().compareTo(b.decimalValue())
                : fraction(a).compareTo(fraction(b));
    }

    static int signum(JsonNode number) {
        return compare(number, IntNode.valueOf(0));
    }

    static JsonNode add(JsonNode a, JsonNode b) {
        return a.isInt() && b.isInt()
                ? JsonNodeUtils.asNumericNode(a.longValue() + b.longValue())
                : compute(a, b, Fraction::plus, Double::sum);
    }

    static JsonNode subtract(JsonNode a, JsonNode b) {
        return add(a, negate(b));
    }

    static JsonNode multiply(JsonNode a, JsonNode b) {
        return compute(a, b, Fraction::times, (x, y) -> x * y);
    }

    static JsonNode divide(JsonNode a, JsonNode b) throws JsonQueryException {
        if (signum(b) == 0) {
            throw new JsonQueryException("%s and %s cannot be divided because the divisor is zero", a, b);
        }
        return compute(a, b, (x, y) -> x.times(y.inverse()), (x, y) -> x / y);
    }

    /** As in jq, both operands are truncated to whole numbers first. */
    static JsonNode remainder(JsonNode a, JsonNode b) throws JsonQueryException {
        if (!isFinite(a)
                || !isFinite(b)
                || fraction(b).rounded(RoundingMode.DOWN).signum() == 0) {
            throw new JsonQueryException("%s and %s cannot be divided (remainder)", a, b);
        }
        return of(fraction(a).rounded(RoundingMode.DOWN).remainder(fraction(b).rounded(RoundingMode.DOWN)));
    }

    static JsonNode negate(JsonNode number) {
        if (number.isInt()) {
            return JsonNodeUtils.asNumericNode(-number.longValue());
        }
        return number.isDouble()
                ? DoubleNode.valueOf(-number.doubleValue())
                : of(fraction(number).negated());
    }

    static JsonNode round(JsonNode number, RoundingMode mode) {
        return isFinite(number) ? of(fraction(number).rounded(mode)) : number;
    }

    static JsonNode power(JsonNode base, JsonNode exponent) {
        if (base.isDouble() || !isFinite(exponent) || !fraction(exponent).isWhole() || signum(base) == 0) {
            return approximate(Math.pow(base.doubleValue(), exponent.doubleValue()));
        }
        Fraction factor = signum(exponent) < 0 ? fraction(base).inverse() : fraction(base);
        double times = Math.abs(exponent.doubleValue());
        int bits = Math.max(factor.numerator().bitLength(), factor.denominator().bitLength());
        if (bits * times > 2 * TOO_LONG.bitLength()) {
            return approximate(Math.pow(base.doubleValue(), exponent.doubleValue()));
        }
        return of(new Fraction(
                factor.numerator().pow((int) times), factor.denominator().pow((int) times)));
    }

    private static JsonNode compute(
            JsonNode a, JsonNode b, BiFunction<Fraction, Fraction, Fraction> exactly, DoubleBinaryOperator roughly) {
        if (!a.isDouble() && !b.isDouble()) {
            return of(exactly.apply(fraction(a), fraction(b)));
        }
        double result = roughly.applyAsDouble(a.doubleValue(), b.doubleValue());
        return isFinite(a) && isFinite(b) ? approximate(result) : DoubleNode.valueOf(result);
    }
}
