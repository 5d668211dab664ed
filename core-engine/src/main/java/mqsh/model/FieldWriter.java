package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes AMQP's wire types into an array that grows as needed. */
public final class FieldWriter {
    public static final int MAX_SHORT_STRING_BYTES = 255;

    private static final int INITIAL_BYTES = 64;
    private static final int MAX_KEPT_BYTES = 4 << 20;

    private ByteBuffer out = ByteBuffer.allocate(INITIAL_BYTES);

    public int size() {
        return out.position();
    }

    /** What was written, in the first {@link #size()} bytes. Valid until the next write. */
    public byte[] array() {
        return out.array();
    }

    /** Starts again, keeping the array only while it is of a size that is being used. */
    public void clear() {
        boolean oversized = out.capacity() > Math.min(MAX_KEPT_BYTES, 16L * size() + 4096);
        out = oversized ? ByteBuffer.allocate(INITIAL_BYTES) : out.clear();
    }

    /** Forgets what was written after the first so many bytes. */
    public void truncate(int size) {
        out.position(size);
    }

    public byte[] toBytes() {
        return Arrays.copyOf(out.array(), out.position());
    }

    public FieldWriter octet(int value) {
        room(1).put((byte) value);
        return this;
    }

    public FieldWriter uint16(int value) {
        room(2).putShort((short) value);
        return this;
    }

    public FieldWriter uint32(long value) {
        room(4).putInt((int) value);
        return this;
    }

    public FieldWriter int64(long value) {
        room(8).putLong(value);
        return this;
    }

    public FieldWriter bytes(byte[] bytes) {
        return bytes(bytes, 0, bytes.length);
    }

    public FieldWriter bytes(byte[] bytes, int from, int to) {
        room(to - from).put(bytes, from, to - from);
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

    void value(FieldValue value) {
        octet(value.type().octet);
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
                room(4).putFloat((float) number.value());
            } else {
                room(8).putDouble(number.value());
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
        return uint32(0).out.position();
    }

    public FieldWriter endLength(int start) {
        out.putInt(start - 4, out.position() - start);
        return this;
    }

    private ByteBuffer room(int count) {
        if (out.remaining() < count) {
            int needed = out.position() + count;
            out = ByteBuffer.allocate(needed + Math.min(needed, Math.max(MAX_KEPT_BYTES, needed / 8)))
                    .put(out.flip());
        }
        return out;
    }
}
