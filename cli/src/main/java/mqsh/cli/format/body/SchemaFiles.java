package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.TextInput;
import org.jspecify.annotations.Nullable;

/** Reads the file of {@code --schema}. Every fault in it is a {@link UsageException}. */
final class SchemaFiles {
    private static final int MAX_BYTES = 64 * 1024 * 1024;

    private SchemaFiles() {}

    static SchemaFormat read(Path file, @Nullable String type) {
        try {
            byte[] bytes = bytes(file);
            String name = file.toString().toLowerCase(Locale.ROOT);
            if (name.endsWith(".avsc") || name.endsWith(".json") || isJsonDocument(bytes)) {
                return AvroSchema.parse(text(bytes), type);
            }
            return ProtobufSchema.read(file, bytes, type);
        } catch (Failure failure) {
            throw failure.at("--schema " + file.getFileName());
        } catch (StackOverflowError e) {
            throw new UsageException("--schema " + file.getFileName() + " is nested too deeply");
        }
    }

    static byte[] bytes(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new UsageException("it is longer than " + (MAX_BYTES >> 20) + " MiB, which is the limit");
            }
            return bytes;
        } catch (IOException e) {
            throw new UnreadableFileException(file, e);
        }
    }

    static String text(byte[] bytes) {
        try (InputStream in = TextInput.asUtf8(new ByteArrayInputStream(bytes))) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n").replace('\r', '\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isJsonDocument(byte[] bytes) {
        JsonNode json = JsonValues.read(bytes);
        return json != null && json.isContainerNode();
    }

    /** Finds a type by its full name, or by the last parts of that name. */
    static <T> T choose(Map<String, T> types, String wanted) {
        String name = wanted.startsWith(".") ? wanted.substring(1) : wanted;
        List<String> matches = types.containsKey(name)
                ? List.of(name)
                : types.keySet().stream()
                        .filter(one -> one.endsWith("." + name))
                        .toList();
        if (matches.size() != 1) {
            throw matches.isEmpty()
                    ? chooseOne("it has no type '" + wanted + "'", types.keySet())
                    : chooseOne("it has several types named '" + wanted + "'", matches);
        }
        return requireNonNull(types.get(matches.get(0)));
    }

    static Failure chooseOne(String why, Collection<String> names) {
        String some = names.stream()
                .filter(name -> !name.startsWith("google.protobuf."))
                .limit(20)
                .collect(Collectors.joining(", "));
        return new UsageException(why + (some.isEmpty() ? "" : ". Name one with --schema-type: " + some));
    }
}
