package mqsh.model;

import java.nio.ByteBuffer;

/** The bytes of a stream that have arrived and are not yet consumed: {@code bytes[start]} to {@code bytes[end - 1]}. */
public abstract class ByteWindow {
    private static final int SMALL_BYTES = 4096;
    private static final int LARGE_BYTES = 512 << 10;

    protected byte[] bytes = new byte[0];
    protected int start;
    protected int end;

    /** Copies the rest of the input in. This may move the unconsumed bytes, or replace the array. */
    public final void append(ByteBuffer input) {
        int added = input.remaining();
        int kept = end - start;
        int needed = kept + added;
        // The array shrinks with the traffic, so that an idle connection holds little memory.
        boolean oversized = bytes.length > SMALL_BYTES && needed < bytes.length / 16;
        if (end + added > bytes.length || oversized) {
            byte[] target = needed > bytes.length || oversized ? new byte[needed + needed / 2] : bytes;
            System.arraycopy(bytes, start, target, 0, kept);
            bytes = target;
            start = 0;
            end = kept;
        }
        input.get(bytes, end, added);
        end += added;
    }

    /** The memory that unconsumed bytes keep in use. A large array that holds none is released. */
    public final int heldBytes() {
        if (start < end) {
            return bytes.length;
        }
        if (bytes.length > LARGE_BYTES) {
            bytes = new byte[0];
            start = 0;
            end = 0;
        }
        return 0;
    }
}
