package mqsh.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The folder of a journal, locked against other brokers for as long as it is open. */
final class DataFolder implements Closeable {
    private static final String SUFFIX = ".journal";

    private static final int DIGITS = 12;

    /**
     * The folders that this process has open. A second attempt must not open the lock file, because closing it would
     * release the first lock.
     */
    private static final Set<Path> OPEN_HERE = ConcurrentHashMap.newKeySet();

    final Path path;
    private final FileChannel lock;

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static DataFolder open(Path given) throws IOException {
        if (!Files.isDirectory(given)) {
            Files.createDirectories(given);
            if (isPosix(given)) {
                Files.setPosixFilePermissions(given, PosixFilePermissions.fromString("rwx------"));
            }
        }
        Path path = given.toRealPath();
        if (OPEN_HERE.add(path)) {
            boolean locked = false;
            try {
                FileChannel lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
                locked = lock.tryLock() != null;
                if (locked) {
                    return new DataFolder(path, lock);
                }
                lock.close();
            } finally {
                if (!locked) {
                    OPEN_HERE.remove(path);
                }
            }
        }
        throw new StoreException(
                "another broker is using the data folder " + given + ": stop it, or use another folder");
    }

    Path segmentPath(long number) {
        String digits = Long.toString(number);
        return path.resolve("0".repeat(DIGITS - digits.length()) + digits + SUFFIX);
    }

    List<Long> segmentNumbers() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches("[0-9]{" + DIGITS + "}\\" + SUFFIX))
                    .map(name -> Long.parseLong(name.substring(0, DIGITS)))
                    .sorted()
                    .toList();
        }
    }

    /** Makes a file's creation or deletion durable. Windows cannot open a folder, and needs no such step. */
    void sync() throws IOException {
        if (isPosix(path)) {
            try (FileChannel folder = FileChannel.open(path, READ)) {
                folder.force(true);
            }
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    @Override
    public void close() throws IOException {
        lock.close();
        OPEN_HERE.remove(path);
    }
}
