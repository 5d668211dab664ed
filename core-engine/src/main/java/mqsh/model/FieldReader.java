package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads AMQP's wire types. Anything malformed or cut short throws {@link InvalidValueException}. */
public final class FieldReader {
    /** How deep tables and arrays may nest. */
    public static final int MAX_NESTING = 100;

    private final ByteBuffer in;
    private int nesting;

    public FieldReader(ByteBuffer in) {
        this.in = in;
    }

    public FieldReader(byte[] bytes) {
        this(ByteBuffer.wrap(bytes));
    }

    public int position() {
        return in.position();
    }

    public int remaining() {
        return in.remaining();
    }

    public int octet() {
        return need(1).get() & 0xFF;
    }

    public int uint16() {
        return need(2).getShort() & 0xFFFF;
    }

    public long uint32() {
        return need(4).getInt() & 0xFFFF_FFFFL;
    }

    public long int64() {
        return need(8).getLong();
    }

    public byte[] bytes(long count) {
        need(count);
        int start = in.arrayOffset() + in.position();
        in.position(in.position() + (int) count);
        // Unlike a new array, a copy is not first filled with zeros.
        return Arrays.copyOfRange(in.array(), start, start + (int) count);
    }

    public byte[] longBytes() {
        return bytes(uint32());
    }

    public String shortString() {
        String text = Utf8.decodeOrNull(bytes(octet()));
        if (text == null) {
            throw new InvalidValueException("malformed UTF-8 in a short string");
        }
        return text;
    }

    /** Replaces malformed UTF-8 instead of throwing, for text that brokers pass on without checking it. */
    public String lenientShortString() {
        return new String(bytes(octet()), UTF_8);
    }

    public FieldTable table() {
        int outerLimit = enter();
        FieldTable table = entries();
        leave(outerLimit);
        return table;
    }

    /** The rest of the input, as the entries of a table without its length. Of two equal names, the first counts. */
    public FieldTable entries() {
        if (!in.hasRemaining()) {
            return FieldTable.EMPTY;
        }
        Map<String, FieldValue> entries = new LinkedHashMap<>();
        while (in.hasRemaining()) {
            entries.putIfAbsent(lenientShortString(), value());
        }
        return new FieldTable(entries);
    }

    /**
     * Looks one name up in the table that comes next, and decodes nothing else. The reader cannot be used afterwards.
     */
    public @Nullable FieldValue find(String name) {
        byte[] wanted = name.getBytes(UTF_8);
        enter();
        while (in.hasRemaining()) {
            int start = in.arrayOffset() + in.position() + 1;
            int length = octet();
            skip(length);
            if (Arrays.equals(in.array(), start, start + length, wanted, 0, wanted.length)) {
                return value();
            }
            passValue();
        }
        return null;
    }

    public void skip(long count) {
        need(count).position(in.position() + (int) count);
    }

    /** Skips a value, and checks the structure of any table or array in it. */
    public void skipValue(FieldType type) {
        switch (type) {
            case VOID -> {}
            case BOOL, BYTE, UBYTE -> skip(1);
            case SHORT, USHORT -> skip(2);
            case INT, UINT, FLOAT -> skip(4);
            case DECIMAL -> skip(5);
            case LONG, DOUBLE, TIMESTAMP -> skip(8);
            case STRING, BYTES -> skip(uint32());
            case ARRAY, TABLE -> {
                int outerLimit = enter();
                while (in.hasRemaining()) {
                    skip(type == FieldType.TABLE ? octet() : 0);
                    skipValue(type());
                }
                leave(outerLimit);
            }
        }
    }

    /** Skips a value and its type octet, without looking inside an array or a table. */
    public void passValue() {
        FieldType type = type();
        skipValue(type == FieldType.ARRAY || type == FieldType.TABLE ? FieldType.BYTES : type);
    }

    FieldType type() {
        return FieldType.ofOctet((byte) octet());
    }

    private FieldValue value() {
        FieldType type = type();
        return switch (type) {
            case BOOL -> FieldValue.of(octet() != 0);
            case BYTE -> new FieldValue.Integral(type, (byte) octet());
            case UBYTE -> new FieldValue.Integral(type, octet());
            case SHORT -> new FieldValue.Integral(type, (short) uint16());
            case USHORT -> new FieldValue.Integral(type, uint16());
            case INT -> new FieldValue.Integral(type, (int) uint32());
            case UINT -> new FieldValue.Integral(type, uint32());
            case LONG -> FieldValue.of(int64());
            case FLOAT -> new FieldValue.Floating(type, need(4).getFloat());
            case DOUBLE -> new FieldValue.Floating(type, need(8).getDouble());
            case DECIMAL -> {
                int scale = octet();
                yield new FieldValue.Decimal(BigDecimal.valueOf(need(4).getInt(), scale));
            }
            case TIMESTAMP -> new FieldValue.Timestamp(int64());
            case STRING -> FieldValue.ofString(longBytes());
            case BYTES -> new FieldValue.Binary(type, longBytes());
            case ARRAY -> array();
            case TABLE -> table();
            case VOID -> FieldValue.None.VOID;
        };
    }

    private FieldValue array() {
        int outerLimit = enter();
        List<FieldValue> values = new ArrayList<>();
        while (in.hasRemaining()) {
            values.add(value());
        }
        leave(outerLimit);
        return new FieldValue.Array(values);
    }

    /** Narrows the input to the table or array that comes next, and returns the limit to restore. */
    private int enter() {
        if (++nesting > MAX_NESTING) {
            throw new InvalidValueException("tables and arrays nest deeper than " + MAX_NESTING);
        }
        long length = uint32();
        int outerLimit = need(length).limit();
        in.limit(in.position() + (int) length);
        return outerLimit;
    }

    private void leave(int outerLimit) {
        in.limit(outerLimit);
        nesting--;
    }

    private ByteBuffer need(long count) {
        if (count < 0 || count > in.remaining()) {
            throw new InvalidValueException("a field is cut short");
        }
        return in;
    }
}
