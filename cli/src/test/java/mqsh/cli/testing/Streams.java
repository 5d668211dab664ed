package mqsh.cli.testing;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;

/** Standard outputs that go wrong. */
public final class Streams {
    private Streams() {}

    public static OutputStream failing(String reason) {
        return new FilterOutputStream(OutputStream.nullOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                throw new IOException(reason);
            }
        };
    }

    /** Counts {@code stalled} down at the first write, and then waits for {@code release}. */
    public static OutputStream stalling(OutputStream target, CountDownLatch stalled, CountDownLatch release) {
        return new FilterOutputStream(target) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                stalled.countDown();
                try {
                    release.await();
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
                target.write(bytes, offset, length);
            }
        };
    }

    /** As a disk that is full after so many bytes. */
    public static OutputStream fullAfter(OutputStream target, long room) {
        return new FilterOutputStream(target) {
            private long left = room;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                int fitting = (int) Math.min(left, length);
                target.write(bytes, offset, fitting);
                left -= fitting;
                if (fitting < length) {
                    throw new IOException("No space left on device");
                }
            }
        };
    }
}
