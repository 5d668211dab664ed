package mqsh.cli.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Files that only their owner may read. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** A temporary file is its owner's alone from the start, and the move is atomic. */
    public static void replace(Path file, String text) throws IOException {
        Path temporary = Files.createTempFile(file.getParent(), String.valueOf(file.getFileName()), ".new");
        try {
            Files.writeString(temporary, text, StandardOpenOption.SYNC);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
