package mqsh.cli.support;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Keeps messages that exist nowhere else, in a file that {@code replay} reads. */
public final class RescueFile {
    private RescueFile() {}

    /** Returns the new file as a shell word, once it is synced. */
    public static String save(List<byte[]> lines, Environment environment) throws IOException {
        IOException obstacle = null;
        for (Path folder : List.of(environment.stateDirectory(), environment.workingDirectory())) {
            try {
                Path file = Files.createTempFile(Files.createDirectories(folder), "undelivered-", ".jsonl");
                try (FileOutputStream raw = new FileOutputStream(file.toFile())) {
                    OutputStream out = new BufferedOutputStream(raw);
                    for (byte[] line : lines) {
                        out.write(line);
                        out.write('\n');
                    }
                    out.flush();
                    raw.getFD().sync();
                }
                PrivateFiles.syncFolderOf(file);
                return Words.shellWord(file.toString());
            } catch (IOException e) {
                obstacle = e;
            }
        }
        throw requireNonNull(obstacle);
    }
}
