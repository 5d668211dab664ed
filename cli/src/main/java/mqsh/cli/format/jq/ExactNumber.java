package mqsh.cli.format.jq;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.NumericNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A number other than a plain 64-bit integer. It is printed exactly as it was written in the input. */
final class ExactNumber extends NumericNode {
    private static final long serialVersionUID = 1;

    private final String text;
    private final transient @Nullable Fraction unending;

    ExactNumber(String text) {
        this(text, null);
    }

    /** For a value whose decimals never end, such as a third. The text is then an approximation of {@code unending}. */
    ExactNumber(String text, @Nullable Fraction unending) {
        this.text = text;
        this.unending = unending;
    }

    @Nullable
    Fraction unending() {
        return unending;
    }

    @Override
    public BigDecimal decimalValue() {
        if (text.length() > 4 * Numbers.MAX_DIGITS) {
            throw Numbers.tooLong();
        }
        try {
            return new BigDecimal(text);
        } catch (NumberFormatException exponentTooLarge) {
            throw Numbers.tooLong();
        }
    }

    @Override
    public double doubleValue() {
        return Double.parseDouble(text);
    }

    @Override
    public BigInteger bigIntegerValue() {
        return Numbers.fraction(this).rounded(RoundingMode.DOWN);
    }

    @Override
    public long longValue() {
        return canConvertToLong() ? bigIntegerValue().longValue() : (long) doubleValue();
    }

    @Override
    public int intValue() {
        return (int) doubleValue();
    }

    @Override
    public Number numberValue() {
        return decimalValue();
    }

    @Override
    public boolean canConvertToInt() {
        return Math.abs(doubleValue()) <= Integer.MAX_VALUE;
    }

    @Override
    public boolean canConvertToLong() {
        return Math.abs(doubleValue()) < 0x1p63;
    }

    @Override
    public JsonParser.NumberType numberType() {
        return JsonParser.NumberType.BIG_DECIMAL;
    }

    @Override
    public JsonToken asToken() {
        return JsonToken.VALUE_NUMBER_FLOAT;
    }

    @Override
    public String asText() {
        return text;
    }

    @Override
    public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
        out.writeNumber(text);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ExactNumber number && text.equals(number.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
