package mqsh.amqp;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mqsh.model.FieldReader;
import mqsh.model.InvalidValueException;

/**
 * A view of the frame being handled. The decoder reuses this object and its bytes, so copy what must outlast the frame.
 */
public final class AmqpFrame {
    public int type;
    public int channel;
    public byte[] bytes = new byte[0];
    public int start;
    public int size;

    public Method method() {
        if (size < Integer.BYTES) {
            throw new InvalidValueException("a method frame is cut short");
        }
        int ids = int32(bytes, start);
        return Method.of(ids >>> 16, ids & 0xFFFF);
    }

    public boolean is(Method method) {
        return size >= 4 && int32(bytes, start) == method.ids();
    }

    /** Written without a VarHandle, whose set-up costs a one-shot command several milliseconds. */
    static int int32(byte[] bytes, int at) {
        return bytes[at] << 24 | (bytes[at + 1] & 0xFF) << 16 | (bytes[at + 2] & 0xFF) << 8 | (bytes[at + 3] & 0xFF);
    }

    /** A method's arguments. */
    public FieldReader arguments() {
        return new FieldReader(ByteBuffer.wrap(bytes, start + 4, size - 4));
    }

    public byte[] copyFrom(int offset) {
        return Arrays.copyOfRange(bytes, start + offset, start + size);
    }

    public boolean equalsFrom(int offset, byte[] other) {
        return Arrays.equals(bytes, start + offset, start + size, other, 0, other.length);
    }
}
