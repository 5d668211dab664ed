package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import mqsh.cli.format.jq.JsonValues;

/**
 * Converts the scalars of binary formats to JSON and back. Each node is a new object, so that a changed body shows by
 * identity where its values came from.
 */
final class BinaryValues {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final int MAX_DIGITS = 1000;
    private static final int SHOWN_CHARACTERS = 60;

    private BinaryValues() {}

    static JsonNode of(String text) {
        return new TextNode(text);
    }

    static JsonNode of(byte[] bytes) {
        return of(Base64.getEncoder().encodeToString(bytes));
    }

    static JsonNode of(long number) {
        return number == (int) number ? new IntNode((int) number) : new LongNode(number);
    }

    static JsonNode of(BigInteger number) {
        return number.bitLength() < Long.SIZE ? of(number.longValue()) : of(new BigDecimal(number));
    }

    static JsonNode of(BigDecimal number) {
        // Printing a number takes time that is quadratic in its length.
        if (number.unscaledValue().bitLength() > 4 * MAX_DIGITS) {
            throw new BodyException("a number has more than " + MAX_DIGITS + " digits");
        }
        return JsonValues.number(number.toString());
    }

    static JsonNode of(double number) {
        return floating(NumberOutput.toString(number, true));
    }

    static JsonNode of(float number) {
        return floating(NumberOutput.toString(number, true));
    }

    private static JsonNode floating(String text) {
        return NOT_FINITE.contains(text) ? of(text) : JsonValues.number(text);
    }

    static boolean isFloating(JsonNode value) {
        return value.isNumber() || (value.isTextual() && NOT_FINITE.contains(value.textValue()));
    }

    /** Whether it is written without a fraction or an exponent. */
    static boolean isInteger(JsonNode value) {
        return value.isIntegralNumber() || (value.isNumber() && value.asText().matches("-?\\d+"));
    }

    static BigDecimal decimal(JsonNode value) {
        try {
            if (value.isNumber()) {
                BigDecimal number = value.decimalValue();
                if (Math.abs((long) number.scale()) <= MAX_DIGITS) {
                    return number;
                }
            }
        } catch (ArithmeticException | NumberFormatException endless) {
            // It is refused below.
        }
        throw unfit(value, "a number");
    }

    static BigInteger whole(JsonNode value, int bits, boolean signed) {
        BigDecimal number = decimal(value);
        BigInteger whole = number.toBigInteger();
        if (number.compareTo(new BigDecimal(whole)) != 0
                || whole.bitLength() > (signed ? bits - 1 : bits)
                || (!signed && whole.signum() < 0)) {
            throw unfit(value, (signed ? "a" : "an unsigned") + " whole number of " + bits + " bits");
        }
        return whole;
    }

    /** The nearest double. A whole number must fit exactly, since it may be an id. */
    static double asDouble(JsonNode value) {
        return checked(value, isFloating(value) ? Double.parseDouble(value.asText()) : Double.NaN, "a double");
    }

    static float asFloat(JsonNode value) {
        return (float) checked(value, isFloating(value) ? Float.parseFloat(value.asText()) : Float.NaN, "a float");
    }

    private static double checked(JsonNode value, double near, String kind) {
        boolean fits = value.isNumber()
                ? Double.isFinite(near) && (!isInteger(value) || new BigDecimal(near).compareTo(decimal(value)) == 0)
                : isFloating(value);
        if (!fits) {
            throw unfit(value, kind);
        }
        return near;
    }

    /** Whether the value keeps its digits when it is stored as a float. */
    static boolean fitsFloat(JsonNode value) {
        if (!value.isNumber()) {
            return true;
        }
        JsonNode near = of(Float.parseFloat(value.asText()));
        return near.isNumber() && near.decimalValue().compareTo(decimal(value)) == 0;
    }

    static String text(JsonNode value) {
        if (!value.isTextual()) {
            throw unfit(value, "text");
        }
        return value.textValue();
    }

    static byte[] utf8(JsonNode value) {
        return StrictText.encode(text(value), UTF_8);
    }

    static boolean bool(JsonNode value) {
        if (!value.isBoolean()) {
            throw unfit(value, "true or false");
        }
        return value.booleanValue();
    }

    static byte[] bytes(JsonNode value) {
        try {
            return Base64.getDecoder().decode(text(value).replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException | BodyException e) {
            throw unfit(value, "bytes in Base64");
        }
    }

    /** A new key is text, unless it reads as a number and the map's other keys are numbers. */
    static JsonNode key(String name, boolean amongNumbers) {
        return amongNumbers && name.matches("0|-?[1-9]\\d{0,17}") ? of(Long.parseLong(name)) : of(name);
    }

    static Instant instant(JsonNode value) {
        try {
            return Instant.parse(value.asText());
        } catch (DateTimeException e) {
            throw unfit(value, "a time such as 2030-01-31T12:00:00Z");
        }
    }

    static BodyException unfit(JsonNode value, String kind) {
        String shown = value.isObject() ? "an object" : value.isArray() ? "an array" : JsonValues.write(value);
        return new BodyException(
                (shown.length() > SHOWN_CHARACTERS ? shown.substring(0, SHOWN_CHARACTERS) + "..." : shown) + " is not "
                        + kind);
    }

    /** The same failure with a step of its path in front, such as {@code .items} or {@code [0]}. */
    static BodyException at(String step, BodyException e) {
        String rest = e.getMessage();
        return new BodyException(step + (rest.startsWith(".") || rest.startsWith("[") ? "" : ": ") + rest);
    }

    /**
     * For each element of a changed array, the index that it had before: that of the same node, else of an equal one,
     * else the first unmatched index. It is -1 for a new element.
     */
    static int[] origins(JsonNode before, JsonNode after) {
        IdentityHashMap<JsonNode, Integer> same = new IdentityHashMap<>();
        Map<JsonNode, Deque<Integer>> equal = new HashMap<>();
        for (int i = 0; i < before.size(); i++) {
            same.put(before.get(i), i);
            equal.computeIfAbsent(before.get(i), unused -> new ArrayDeque<>()).add(i);
        }
        int[] origins = new int[after.size()];
        BitSet used = new BitSet();
        for (int i = 0; i < origins.length; i++) {
            JsonNode element = after.get(i);
            Integer origin = element.isNull() ? null : same.get(element);
            if (origin == null && equal.containsKey(element)) {
                origin = equal.get(element).poll();
            }
            origins[i] = origin == null ? -1 : origin;
            if (origin != null) {
                used.set(origin);
            }
        }
        int spare = used.nextClearBit(0);
        for (int i = 0; i < origins.length && spare < before.size(); i++) {
            if (origins[i] < 0) {
                origins[i] = spare;
                spare = used.nextClearBit(spare + 1);
            }
        }
        return origins;
    }
}
