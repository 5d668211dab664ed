package mqsh.cli.pipeline.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.format.foreign.SavedMessages;
import mqsh.cli.output.Console;
import mqsh.cli.support.Environment;
import mqsh.cli.support.RescueFile;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of a dump, or of another tool's file. Lines that were read from a pipe may exist nowhere else, so
 * those that were not delivered are kept for {@link #saveUndelivered}.
 */
public final class DumpSource implements Source {
    private static final Duration LAST_BYTES = Duration.ofMillis(500);
    private static final Duration REST_OF_ANSWER = Duration.ofSeconds(10);

    private final Environment environment;
    private final long fromLine;
    private final SavedMessages messages;
    private final boolean piped;
    private final Input input;
    private final LineSource lines;
    private final Map<Long, byte[]> undelivered = new LinkedHashMap<>();
    private @Nullable DumpStream stream;
    private @Nullable MessageLines text;
    private boolean saving;

    /** The file is {@code -} for standard input, and may be a folder of rabtap's. */
    public DumpSource(String file, long fromLine, SavedMessages messages, Console console, Environment environment) {
        this.environment = environment;
        this.fromLine = fromLine;
        this.messages = messages;
        boolean standard = file.equals("-");
        Path path = environment.resolve(Path.of(file));
        boolean folder = !standard && RabtapFolder.isAt(path);
        this.piped = standard ? isPiped(console) : !folder && !Files.isRegularFile(path);
        this.input = folder
                ? Input.of(file, new RabtapFolder(path))
                : Input.open(file, false, console, environment, this::inLines);
        this.lines = new LineSource(input, new LineSource.Parser() {
            @Override
            public @Nullable Delivery parse(byte[] line, long number) {
                return DumpSource.this.parse(line, number);
            }

            @Override
            public String unit() {
                return isRewritten() ? "message" : "line";
            }
        });
    }

    static boolean isPiped(Console console) {
        return !(console.in() instanceof FileInputStream) || !Files.isRegularFile(Path.of("/dev/fd/0"));
    }

    private InputStream inLines(InputStream raw) {
        stream = new DumpStream(raw);
        text = new MessageLines(stream);
        return text;
    }

    private boolean isRewritten() {
        return text == null || text.isRewritten();
    }

    /** Names the input and the line of the message with this tag, for an error. */
    public String place(long tag) {
        return lines.place(tag);
    }

    private @Nullable Delivery parse(byte[] line, long number) {
        boolean blank = (line.length == 0 || line[0] != '{') && new String(line, ISO_8859_1).isBlank();
        if (number < fromLine || blank) {
            return null;
        }
        if (piped) {
            undelivered.put(number, line);
        }
        return saving ? null : messages.read(line, number);
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        return lines.next(wait);
    }

    @Override
    public boolean exhausted() {
        return lines.exhausted();
    }

    @Override
    public void acknowledge(Delivery delivery) {
        undelivered.remove(delivery.tag());
    }

    @Override
    public void skip(Delivery delivery) {
        undelivered.remove(delivery.tag());
    }

    @Override
    public OptionalLong expected() {
        return lines.expected();
    }

    /** The input stays open for {@link #saveUndelivered}. */
    @Override
    public void close() {}

    /**
     * Closes the input, and saves the piped messages that were not delivered. Returns a sentence that names the file,
     * or an empty string if there were none.
     */
    public String saveUndelivered() {
        try (input) {
            if (!piped) {
                return "";
            }
            readRest();
            List<byte[]> left = List.copyOf(undelivered.values());
            byte[] table = requireNonNull(text).refused();
            if (table != null) {
                return save(List.of(table), "What");
            }
            if (text.isOneAnswer()
                    && left.stream().anyMatch(line -> new String(line, ISO_8859_1).contains("\"payload\""))) {
                return save(left, Words.messages(left.size()));
            }
            if (left.stream().noneMatch(DumpSource::isMessage)) {
                return "";
            }
            // An incomplete last line is not saved. Its writer has not seen it leave the pipe, and so has not removed
            // the message.
            List<byte[]> whole = isMessage(left.get(left.size() - 1)) ? left : left.subList(0, left.size() - 1);
            return save(whole, Words.messages(whole.size()));
        }
    }

    private void readRest() {
        saving = true;
        // The management API removes all the messages of an answer before it sends any, so the whole answer is read and
        // saved.
        boolean toItsEnd = requireNonNull(text).isOneAnswer();
        if (!lines.exhausted() && !toItsEnd) {
            requireNonNull(stream).stop();
        }
        try {
            // While saving, the parser only collects lines. So this call returns at the end of the input, or after a
            // silence.
            lines.next(toItsEnd ? REST_OF_ANSWER : LAST_BYTES);
        } catch (Failure cutShort) {
            // The lines before the fault have been collected.
        }
    }

    private static boolean isMessage(byte[] line) {
        try {
            new SavedMessages(loss -> {}, true).read(line, 0);
            return true;
        } catch (Failure notOne) {
            return false;
        }
    }

    private String save(List<byte[]> left, String howMany) {
        String what = howMany + " had been read from the pipe and not delivered";
        try {
            return what + "; they are saved in " + RescueFile.save(left, environment);
        } catch (IOException e) {
            throw new UnexpectedException(what + ", and cannot be saved: " + Causes.reason(e), e);
        }
    }
}
