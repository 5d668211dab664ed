package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Writes AMQP's wire types into an array that grows as needed. */
public final class FieldWriter {
    public static final int MAX_SHORT_STRING_BYTES = 255;

    private static final int INITIAL_BYTES = 64;
    private static final int MAX_KEPT_BYTES = 4 << 20;

    private byte[] out = new byte[INITIAL_BYTES];
    private int size;

    public int size() {
        return size;
    }

    /** What was written, in the first {@link #size()} bytes. Valid until the next write. */
    public byte[] array() {
        return out;
    }

    /** Empties the writer. An array that is far larger than what was written is released. */
    public void clear() {
        boolean oversized = out.length > Math.min(MAX_KEPT_BYTES, 16L * size + 4096);
        out = oversized ? new byte[INITIAL_BYTES] : out;
        size = 0;
    }

    /** Discards all but the first {@code kept} bytes. */
    public void truncate(int kept) {
        size = kept;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(out, size);
    }

    public FieldWriter octet(int value) {
        int at = claim(1);
        out[at] = (byte) value;
        return this;
    }

    public FieldWriter uint16(int value) {
        int at = claim(2);
        out[at] = (byte) (value >> 8);
        out[at + 1] = (byte) value;
        return this;
    }

    public FieldWriter uint32(long value) {
        put32(claim(4), (int) value);
        return this;
    }

    public FieldWriter int64(long value) {
        int at = claim(8);
        put32(at, (int) (value >> 32));
        put32(at + 4, (int) value);
        return this;
    }

    public FieldWriter bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    public FieldWriter bytes(byte[] bytes, int from, int to) {
        int at = claim(to - from);
        System.arraycopy(bytes, from, out, at, to - from);
        return this;
    }

    public FieldWriter longBytes(byte[] bytes) {
        return uint32(bytes.length).bytes(bytes);
    }

    public FieldWriter shortBytes(byte[] bytes) {
        if (bytes.length > MAX_SHORT_STRING_BYTES) {
            throw new InvalidValueException("'" + new String(bytes, 0, 20, UTF_8) + "...' is " + bytes.length
                    + " bytes long, and AMQP allows " + MAX_SHORT_STRING_BYTES);
        }
        return octet(bytes.length).bytes(bytes);
    }

    public FieldWriter shortString(String text) {
        return shortBytes(text.getBytes(UTF_8));
    }

    public FieldWriter table(FieldTable table) {
        int start = beginLength();
        table.entries().forEach((name, value) -> shortString(name).value(value));
        return endLength(start);
    }

    public void value(FieldValue value) {
        octet(value.type().octet());
        if (value instanceof FieldValue.Text text) {
            longBytes(text.bytes());
        } else if (value instanceof FieldValue.Integral number) {
            switch (number.type()) {
                case BYTE, UBYTE -> octet((int) number.value());
                case SHORT, USHORT -> uint16((int) number.value());
                case INT, UINT -> uint32(number.value());
                default -> int64(number.value());
            }
        } else if (value instanceof FieldValue.Bool flag) {
            octet(flag.value() ? 1 : 0);
        } else if (value instanceof FieldValue.Floating number) {
            if (number.type() == FieldType.FLOAT) {
                uint32(Float.floatToRawIntBits((float) number.value()));
            } else {
                int64(Double.doubleToRawLongBits(number.value()));
            }
        } else if (value instanceof FieldValue.Decimal decimal) {
            octet(decimal.value().scale())
                    .uint32(decimal.value().unscaledValue().intValue());
        } else if (value instanceof FieldValue.Timestamp time) {
            int64(time.epochSeconds());
        } else if (value instanceof FieldValue.Binary binary) {
            longBytes(binary.bytes());
        } else if (value instanceof FieldValue.Array array) {
            int start = beginLength();
            array.values().forEach(this::value);
            endLength(start);
        } else if (value instanceof FieldTable table) {
            table(table);
        }
    }

    /** Leaves room for a 32-bit length, which {@link #endLength} fills in. */
    public int beginLength() {
        return claim(4) + 4;
    }

    public FieldWriter endLength(int start) {
        put32(start - 4, size - start);
        return this;
    }

    private void put32(int at, int value) {
        out[at] = (byte) (value >> 24);
        out[at + 1] = (byte) (value >> 16);
        out[at + 2] = (byte) (value >> 8);
        out[at + 3] = (byte) value;
    }

    /** Reserves {@code count} bytes and returns their offset. This may replace the array. */
    private int claim(int count) {
        int at = size;
        int needed = at + count;
        if (needed > out.length) {
            out = Arrays.copyOf(out, needed + Math.min(needed, Math.max(MAX_KEPT_BYTES, needed / 8)));
        }
        size = needed;
        return at;
    }
}
