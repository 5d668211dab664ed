package mqsh.cli.support;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Files that only their owner may read. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Replaces a file atomically, through a temporary file that only its owner can read. */
    public static void replace(Path file, String text) throws IOException {
        Path temporary = Files.createTempFile(file.getParent(), String.valueOf(file.getFileName()), ".new");
        try {
            Files.writeString(temporary, text, StandardOpenOption.SYNC);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Until its folder is synced, a crash can lose a new file, however well its bytes were synced. */
    public static void syncFolderOf(Path file) throws IOException {
        try (FileChannel folder =
                FileChannel.open(requireNonNull(file.toAbsolutePath().getParent()))) {
            folder.force(true);
        }
    }
}
