package mqsh.cli.output;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.PrivateFiles;
import org.jspecify.annotations.Nullable;

/** A file that a dump is written to. It is compressed if its name ends in {@code .gz}. */
public final class DumpFile implements AutoCloseable {
    private static final int GZIP_BUFFER_BYTES = 64 * 1024;

    private final Path path;
    private final boolean created;
    private final FileOutputStream file;
    private @Nullable OutputStream stream;

    /** Checks that the file can be written. Its old content stays until {@link #begin}. */
    public DumpFile(Path path) {
        this.path = path;
        this.created = Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
        try {
            this.file = new FileOutputStream(path.toFile(), true);
        } catch (IOException e) {
            throw new UsageException("cannot write " + Causes.reason(e), e);
        }
    }

    public static boolean holdsData(Path path) {
        return Files.isRegularFile(path) && path.toFile().length() > 0;
    }

    /** Whether the path is neither a file, a folder nor a pipe, as a terminal or {@code /dev/null} is. */
    public static boolean isDevice(Path path) {
        return Files.exists(path) && !Files.isDirectory(path) && OutputTarget.kindOf(path) == OutputTarget.Kind.OTHER;
    }

    /** Renames the file to the first free name of {@code FILE.1}, {@code FILE.2} and so on. */
    public static Path setAside(Path path) {
        for (int number = 1; ; number++) {
            try {
                return Files.move(path.toRealPath(), Path.of(path.toRealPath() + "." + number));
            } catch (FileAlreadyExistsException taken) {
                // An earlier run has that number.
            } catch (IOException e) {
                throw new UsageException("cannot rename " + path + ": " + Causes.reason(e), e);
            }
        }
    }

    public Output begin(Environment environment, Notices notices) {
        try {
            if (Files.isRegularFile(path)) {
                file.getChannel().truncate(0);
            }
            if (created) {
                PrivateFiles.syncFolderOf(path);
            }
            boolean packed = path.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
            stream = packed ? new GZIPOutputStream(file, GZIP_BUFFER_BYTES, true) : file;
            boolean countable = !packed || Files.isRegularFile(path);
            return new Output(
                    new OutputTarget(stream, countable ? file.getFD() : null, path.toString()),
                    false,
                    environment,
                    OutputFormat.JSON,
                    notices);
        } catch (IOException e) {
            throw Output.unwritable(e);
        }
    }

    @Override
    public void close() {
        try (file) {
            if (stream != null) {
                stream.close();
            } else if (created) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw Output.unwritable(e);
        }
    }
}
