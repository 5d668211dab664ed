package mqsh.cli.output;

import java.io.File;
import java.io.FileDescriptor;
import java.lang.reflect.Method;

/**
 * Tells whether the reader of standard output has left, without writing to it. Java has no public way to ask, so this
 * calls the JDK's own {@code poll}, which the jar's manifest opens. Where that fails, the next write finds out.
 */
final class PipeProbe {
    private static final int POLLERR = 0x8;
    private static final int POLLHUP = 0x10;

    private PipeProbe() {}

    static boolean readerLeft(FileDescriptor out) {
        if (File.separatorChar != '/') {
            return false;
        }
        try {
            Method poll = Class.forName("sun.nio.ch.Net")
                    .getDeclaredMethod("poll", FileDescriptor.class, int.class, long.class);
            return poll.trySetAccessible() && ((int) poll.invoke(null, out, 0, 0L) & (POLLERR | POLLHUP)) != 0;
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
