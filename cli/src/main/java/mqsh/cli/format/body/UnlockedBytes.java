package mqsh.cli.format.body;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** A ByteArrayOutputStream for one thread. Splicing writes a few bytes at a time, and would spend much of its time on the lock. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized")
final class UnlockedBytes extends ByteArrayOutputStream {
    UnlockedBytes(int capacity) {
        super(capacity);
    }

    @Override
    public void write(int one) {
        makeRoom(1);
        buf[count++] = (byte) one;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        makeRoom(length);
        System.arraycopy(bytes, offset, buf, count, length);
        count += length;
    }

    @Override
    public byte[] toByteArray() {
        return Arrays.copyOf(buf, count);
    }

    private void makeRoom(int more) {
        if (more > buf.length - count) {
            buf = Arrays.copyOf(buf, Math.max(Math.addExact(count, more), 2 * buf.length));
        }
    }
}
