package mqsh.server.amqp;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mqsh.model.FieldReader;

/** A view of the frame being handled. The decoder reuses it, so whatever must last is copied out. */
final class Frame {
    int type;
    int channel;
    byte[] bytes = new byte[0];
    int start;
    int size;

    Method method() {
        FieldReader ids = readerFrom(0);
        return Method.of(ids.uint16(), ids.uint16());
    }

    boolean is(Method method) {
        return size >= 4 && ByteBuffer.wrap(bytes).getInt(start) == method.ids();
    }

    /** A method's arguments. */
    FieldReader arguments() {
        return readerFrom(4);
    }

    FieldReader readerFrom(int offset) {
        return new FieldReader(ByteBuffer.wrap(bytes, start + offset, size - offset));
    }

    byte[] copyFrom(int offset) {
        return Arrays.copyOfRange(bytes, start + offset, start + size);
    }

    boolean equalsFrom(int offset, byte[] other) {
        return Arrays.equals(bytes, start + offset, start + size, other, 0, other.length);
    }
}
