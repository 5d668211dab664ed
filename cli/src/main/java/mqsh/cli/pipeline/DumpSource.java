package mqsh.cli.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.format.MessageJson;
import mqsh.cli.output.Console;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.PrivateFiles;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * The messages of a dump. What has been read from a pipe exists nowhere else, so the lines that were not delivered are
 * kept for {@link #saveUndelivered}.
 */
public final class DumpSource implements Source {
    private static final Duration LAST_BYTES = Duration.ofMillis(500);

    private final Environment environment;
    private final long fromLine;
    private final boolean piped;
    private final Input input;
    private final LineSource lines;
    private final Map<Long, byte[]> undelivered = new LinkedHashMap<>();
    private @Nullable DumpStream stream;
    private boolean saving;

    /** @param file {@code -} for standard input */
    public DumpSource(String file, long fromLine, Console console, Environment environment) {
        this.environment = environment;
        this.fromLine = fromLine;
        boolean standard = file.equals("-");
        this.piped = (standard && !(console.in() instanceof FileInputStream))
                || !Files.isRegularFile(standard ? Path.of("/dev/fd/0") : environment.resolve(Path.of(file)));
        this.input = Input.open(file, true, console, environment, raw -> stream = new DumpStream(raw));
        this.lines = new LineSource(input, this::parse);
    }

    public String name() {
        return input.name();
    }

    private @Nullable Delivery parse(byte[] line, long number) {
        boolean blank = (line.length == 0 || line[0] != '{') && new String(line, ISO_8859_1).isBlank();
        if (number < fromLine || blank) {
            return null;
        }
        if (piped) {
            undelivered.put(number, line);
        }
        return saving ? null : MessageJson.read(line, number);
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

    /** Ends the reading. Returns a sentence that names the file, or nothing if no message was left over. */
    public String saveUndelivered() {
        try (input) {
            if (!piped) {
                return "";
            }
            readRest();
            List<byte[]> left = List.copyOf(undelivered.values());
            if (left.stream().noneMatch(DumpSource::isMessage)) {
                return "";
            }
            // A line that was cut short is still its writer's, who has not seen it leave the pipe.
            return save(isMessage(left.get(left.size() - 1)) ? left : left.subList(0, left.size() - 1));
        }
    }

    private void readRest() {
        saving = true;
        if (!lines.exhausted()) {
            requireNonNull(stream).stop();
        }
        try {
            // While saving, no line gives a message, so this returns only at the end or after a silence.
            lines.next(LAST_BYTES);
        } catch (Failure cutShort) {
            // What came before the fault has been kept.
        }
    }

    private static boolean isMessage(byte[] line) {
        try {
            MessageJson.read(line, 0);
            return true;
        } catch (Failure notOne) {
            return false;
        }
    }

    private String save(List<byte[]> left) {
        String what = Words.messages(left.size()) + " had been read from the pipe and not delivered";
        Failure obstacle = null;
        for (Path folder : List.of(environment.stateDirectory(), environment.workingDirectory())) {
            try {
                Path file = Files.createTempFile(Files.createDirectories(folder), "undelivered-", ".jsonl");
                try (FileOutputStream out = new FileOutputStream(file.toFile())) {
                    for (byte[] line : left) {
                        out.write(line);
                        out.write('\n');
                    }
                    out.getFD().sync();
                }
                PrivateFiles.syncFolderOf(file);
                return what + "; they are saved in " + Words.shellWord(file.toString());
            } catch (IOException e) {
                obstacle = new Failure(ExitCode.OTHER, what + ", and cannot be saved: " + Failure.reason(e), e);
            }
        }
        throw requireNonNull(obstacle);
    }
}
