package mqsh.cli.context;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Json;
import mqsh.cli.support.PrivateFiles;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldJson;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** {@code contexts.json}, whose format docs/contexts.md gives. Reading takes no lock, since a change replaces it whole. */
record ContextFile(Path path) {
    private static final long VERSION = 1;

    /** What the file holds. */
    record Content(
            Map<String, SavedContext> contexts, @Nullable String selected) {
        SavedContext named(String name) {
            SavedContext context = contexts.get(name);
            if (context == null) {
                throw new UsageException("no context '" + name + "'")
                        .and(Suggestions.didYouMean(name, contexts.keySet()))
                        .and("See: mqsh context list");
            }
            return context;
        }

        /** The name {@code local} needs no context, but a context of that name wins. */
        boolean meansLocalBroker(String name) {
            return name.equals("local") && !contexts.containsKey(name);
        }

        Content selecting(@Nullable String name) {
            return new Content(contexts, name);
        }

        Content with(SavedContext context) {
            Map<String, SavedContext> changed = new TreeMap<>(contexts);
            changed.put(context.name(), context);
            return new Content(changed, selected);
        }

        Content without(String name) {
            Map<String, SavedContext> changed = new TreeMap<>(contexts);
            changed.remove(named(name).name());
            return new Content(changed, name.equals(selected) ? null : selected);
        }
    }

    static ContextFile of(Environment environment) {
        return new ContextFile(environment.configDirectory().resolve("contexts.json"));
    }

    Content read() {
        if (Files.notExists(path)) {
            return new Content(Map.of(), null);
        }
        try {
            requireOwnersAlone();
            return parse(Files.readAllBytes(path));
        } catch (JsonProcessingException e) {
            // The parser's message quotes the file, which may hold a password.
            throw malformed("it is not JSON, or repeats a name"
                    + (e.getLocation() == null
                            ? ""
                            : ", at line " + e.getLocation().getLineNr()));
        } catch (InvalidValueException e) {
            throw malformed(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UnreadableFileException(path, e);
        }
    }

    /** Commands that change it at the same time take turns: threads by the monitor, processes by the lock. */
    void update(UnaryOperator<Content> change) {
        synchronized (ContextFile.class) {
            try {
                Files.createDirectories(path.getParent());
                try (FileChannel file = FileChannel.open(
                                path.resolveSibling("contexts.lock"),
                                StandardOpenOption.CREATE,
                                StandardOpenOption.WRITE);
                        FileLock turn = file.lock()) {
                    String text = format(change.apply(read()));
                    PrivateFiles.replace(Files.exists(path) ? path.toRealPath() : path, text);
                }
            } catch (IOException e) {
                throw new UnexpectedException("cannot write " + path + ": " + Causes.reason(e), e);
            }
        }
    }

    /** Whoever can write the file can name a password command for this user to run. */
    private void requireOwnersAlone() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
        Set<PosixFilePermission> allowed =
                view == null ? Set.of() : view.readAttributes().permissions();
        if (allowed.contains(PosixFilePermission.GROUP_WRITE) || allowed.contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new RefusedException("other users can change " + path + ". Check it, then: chmod 600 "
                    + Words.shellWord(path.toString()));
        }
    }

    /** With the streaming parser, since every command that uses a context pays for this. */
    private Content parse(byte[] bytes) throws IOException {
        DefinitionFields file;
        try (JsonParser in = new JsonFactory().createParser(bytes)) {
            in.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            if (!(FieldJson.read(in) instanceof FieldTable table) || in.nextToken() != null) {
                throw malformed("it must be one JSON object");
            }
            file = new DefinitionFields(table);
        }
        long version = file.integer("version", 0);
        if (version > VERSION) {
            throw new UsageException(
                    path + " has format " + version + ", from a newer mqsh. Upgrade mqsh, or use --url");
        }
        if (version != VERSION) {
            throw malformed("'version' must be " + VERSION);
        }
        SavedContext.requireKnown(file.table(), List.of("version", "selected", "contexts"));
        DefinitionFields entries = new DefinitionFields(file.table("contexts"));
        Map<String, SavedContext> contexts = new TreeMap<>();
        for (String name : entries.table().entries().keySet()) {
            contexts.put(name, new SavedContext(name, entries.table(name)));
        }
        String selected = file.text("selected", "");
        return new Content(contexts, selected.isEmpty() ? null : selected);
    }

    private static String format(Content content) throws JsonProcessingException {
        FieldTable.Builder contexts = FieldTable.builder();
        content.contexts().forEach((name, context) -> contexts.put(name, context.fields()));
        FieldTable file = FieldTable.builder()
                .put("version", VERSION)
                .put("selected", content.selected())
                .put("contexts", contexts.build())
                .build();
        return Json.mapper().writer(Json.indenting()).writeValueAsString(Json.tree(file)) + "\n";
    }

    private Failure malformed(String why) {
        return new UsageException("cannot read " + path + ": " + why + ". Mend it, or name the broker with --url");
    }
}
