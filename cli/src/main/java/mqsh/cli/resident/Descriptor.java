package mqsh.cli.resident;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One of a launcher's standard streams.
 *
 * @param path opens the same pipe or file anew, with a position of its own
 */
record Descriptor(Path path, Type type, int flags, long position) {
    enum Type {
        /** An anonymous pipe. A named pipe is OTHER, since opening it may block. */
        PIPE,
        FILE,
        NULL,
        /** A terminal, mostly. */
        DEVICE,
        SOCKET,
        OTHER
    }

    private static final int ACCESS_BITS = 3;
    private static final int READ_ONLY = 0;
    private static final int WRITE_ONLY = 1;
    private static final int APPEND = 0x400;

    private static final int TYPE_BITS = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;
    private static final int REGULAR = 0x8000;

    /** @param info its text in {@code fdinfo} */
    static Descriptor of(Path path, String info) throws IOException {
        return new Descriptor(
                path, typeOf(path), Integer.parseInt(field(info, "flags:"), 8), Long.parseLong(field(info, "pos:")));
    }

    private static Type typeOf(Path path) throws IOException {
        String name = Files.readSymbolicLink(path).toString();
        if (name.startsWith("pipe:[")) {
            return Type.PIPE;
        }
        if (name.startsWith("socket:[")) {
            return Type.SOCKET;
        }
        return switch ((int) Files.getAttribute(path, "unix:mode") & TYPE_BITS) {
            case REGULAR -> Type.FILE;
            case CHARACTER_DEVICE -> name.equals("/dev/null") ? Type.NULL : Type.DEVICE;
            default -> Type.OTHER;
        };
    }

    private static String field(String info, String name) {
        int start = info.indexOf(name) + name.length();
        return info.substring(start, info.indexOf('\n', start)).strip();
    }

    boolean isReadable() {
        return (flags & ACCESS_BITS) != WRITE_ONLY;
    }

    boolean isWritable() {
        return (flags & ACCESS_BITS) != READ_ONLY;
    }

    /** Whether it is write-only and in append mode, so that its position does not matter. */
    boolean onlyAppends() {
        return !isReadable() && (flags & APPEND) != 0;
    }
}
