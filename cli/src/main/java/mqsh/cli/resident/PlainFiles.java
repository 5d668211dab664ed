package mqsh.cli.resident;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.TimeUnit;

/** Tells which files are the same to every process, unlike {@code /dev/stdin} or a named pipe, and are not bulk data. */
final class PlainFiles {
    private static final long SMALL_BYTES = 1024 * 1024;
    private static final int MOST_LINKS = 40;

    private PlainFiles() {}

    static boolean isSmall(long bytes) {
        return bytes <= SMALL_BYTES;
    }

    /** A missing file counts as plain, since it is missing for every process. */
    static boolean isPlain(Path file) {
        try {
            if (leadsToAProcess(file)) {
                return false;
            }
            if (!file.toFile().exists()) {
                return true;
            }
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isDirectory() || (attributes.isRegularFile() && isSmall(attributes.size()));
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Whether the path leads into /proc. Links are followed one at a time, since {@code /dev/fd/63} exists only in the
     * caller.
     */
    private static boolean leadsToAProcess(Path file) throws IOException {
        Path rest = file;
        for (int links = 0; links < MOST_LINKS; links++) {
            Path walked = rest.getRoot();
            int names = 0;
            do {
                if (names == rest.getNameCount()) {
                    return false;
                }
                walked = walked.resolve(rest.getName(names++)).normalize();
                if (walked.startsWith("/proc")) {
                    return true;
                }
                if (!walked.toFile().exists() && !Files.isSymbolicLink(walked)) {
                    return false;
                }
            } while (!Files.isSymbolicLink(walked));
            Path target = walked.resolveSibling(Files.readSymbolicLink(walked));
            rest = names == rest.getNameCount() ? target : target.resolve(rest.subpath(names, rest.getNameCount()));
        }
        return true;
    }

    /** Changes whenever the file does, or its name leads to another. */
    static String stamp(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.fileKey() + " " + attributes.size() + " "
                    + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException e) {
            return "";
        }
    }
}
