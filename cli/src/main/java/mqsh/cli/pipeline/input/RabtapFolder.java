package mqsh.cli.pipeline.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.foreign.RabtapMessage;
import mqsh.cli.format.jq.JsonValues;

/**
 * Reads the folder of rabtap's {@code --saveto} as one message on each line, in the order of arrival. Each message is a
 * .json file, with its body either inside or in a .dat file beside it.
 */
final class RabtapFolder extends BulkInputStream {
    private static final String JSON = ".json";
    private static final String RAW = ".dat";

    private record Saved(Path file, long receivedMillis) {}

    private final Iterator<Saved> files;
    private InputStream line = InputStream.nullInputStream();

    /** Checks all the files first, so that nothing is sent if a message is incomplete. */
    RabtapFolder(Path folderOrFile) {
        List<Path> all = Files.isDirectory(folderOrFile) ? list(folderOrFile) : List.of(folderOrFile);
        boolean raw = all.stream().anyMatch(file -> file.toString().endsWith(RAW));
        List<Saved> saved = new ArrayList<>();
        for (Path file : all) {
            try {
                if (file.toString().endsWith(JSON)) {
                    JsonNode message = metadata(file);
                    if (raw
                            && message.path(RabtapMessage.BODY).asText().isEmpty()
                            && !Files.exists(beside(file, RAW))) {
                        throw new UsageException(
                                "its body, " + beside(file, RAW).getFileName() + ", is missing");
                    }
                    saved.add(new Saved(file, RabtapMessage.receivedMillis(message)));
                } else if (!Files.exists(beside(file, JSON))) {
                    throw new UsageException(
                            "its properties, " + beside(file, JSON).getFileName() + ", are missing");
                }
            } catch (Failure failure) {
                throw failure.at(file.toString());
            } catch (IOException e) {
                throw new UnreadableFileException(file, e);
            }
        }
        // The names hold the time of saving, in nanoseconds.
        saved.sort(Comparator.comparingLong(Saved::receivedMillis)
                .thenComparingInt(one -> one.file().toString().length())
                .thenComparing(Saved::file));
        files = saved.iterator();
    }

    /** Whether the path is a folder, or a .json file of rabtap's that has a .dat file beside it. */
    static boolean isAt(Path path) {
        return Files.isDirectory(path)
                || (isSaved(path) && path.toString().endsWith(JSON) && Files.exists(beside(path, RAW)));
    }

    private static boolean isSaved(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.startsWith("rabtap-") && (name.endsWith(JSON) || name.endsWith(RAW));
    }

    private static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(RabtapFolder::isSaved).toList();
            if (files.isEmpty()) {
                throw new UsageException(folder
                        + " is a folder, and has none of the rabtap-*.json files that rabtap saves. Name a file");
            }
            return files;
        } catch (IOException e) {
            throw new UnreadableFileException(folder, e);
        }
    }

    private static Path beside(Path file, String ending) {
        String name = String.valueOf(file.getFileName());
        return file.resolveSibling(name.substring(0, name.lastIndexOf('.')) + ending);
    }

    private static ObjectNode metadata(Path file) throws IOException {
        if (JsonValues.read(bytes(file)) instanceof ObjectNode message && RabtapMessage.is(message)) {
            return message;
        }
        throw new IOException("it is not one whole message of rabtap's");
    }

    private static byte[] bytes(Path file) throws IOException {
        if (Files.size(file) > Input.MAX_BYTES) {
            throw new IOException(Input.tooLarge(file.toString()).getMessage());
        }
        return Files.readAllBytes(file);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (line.available() == 0 && files.hasNext()) {
            Path file = files.next().file();
            ObjectNode message = metadata(file).put(RabtapMessage.FROM_FOLDER, true);
            if (Files.exists(beside(file, RAW))) {
                message.put(RabtapMessage.BODY, Base64.getEncoder().encodeToString(bytes(beside(file, RAW))));
            }
            line = new ByteArrayInputStream(MessageLines.lineOf(message));
        }
        return line.read(into, offset, length);
    }
}
