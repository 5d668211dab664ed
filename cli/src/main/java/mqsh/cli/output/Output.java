package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.OutputClosedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Json;

/** Standard output, for one command. It is buffered, and a write that fails ends the command. */
public final class Output {
    private static final int BUFFER_BYTES = 64 * 1024;

    private static final byte[] LINE_FEED = {'\n'};

    private final OutputTarget target;
    private final OutputStream out;
    private final boolean terminal;
    private final boolean coloured;
    private final OutputFormat format;
    private final Notices notices;
    private long position;

    public Output(Console console, Environment environment, OutputFormat format, Notices notices) {
        this(OutputTarget.ofConsole(console.out()), console.outIsTerminal(), environment, format, notices);
    }

    Output(OutputTarget target, boolean terminal, Environment environment, OutputFormat format, Notices notices) {
        this.target = target;
        this.out = new BufferedOutputStream(target, BUFFER_BYTES);
        this.terminal = terminal;
        this.coloured = terminal
                && environment.variables().getOrDefault("NO_COLOR", "").isEmpty()
                && !"dumb".equals(environment.variables().get("TERM"));
        this.format = format;
        this.notices = notices;
    }

    public OutputFormat format() {
        return format;
    }

    public OutputTarget target() {
        return target;
    }

    /** How many bytes have been printed, flushed or not. */
    public long position() {
        return position;
    }

    public boolean isJson() {
        return format == OutputFormat.JSON;
    }

    public boolean isTerminal() {
        return terminal;
    }

    public boolean isColoured() {
        return coloured;
    }

    /** Escapes the text, and colours it where colour is wanted. */
    public String styled(Style style, String text) {
        return coloured ? style.apply(Escapes.line(text)) : Escapes.line(text);
    }

    /** A table, a JSON array of the whole rows, or with {@code -o raw} the first column. */
    public void listing(List<? extends JsonNode> rows, Column... columns) {
        if (isJson()) {
            json(rows);
        } else if (format == OutputFormat.RAW) {
            rows.forEach(row -> line(Table.cell(columns[0].cell().apply(row))));
        } else {
            List<String> lines = Table.lines(rows, List.of(columns));
            line(styled(Style.BOLD, lines.get(0)));
            lines.subList(1, lines.size()).forEach(this::line);
        }
    }

    /** Prints one object: whole as JSON, or else one line for each of {@code fields} that has a value. */
    public void details(JsonNode object, String... fields) {
        if (isJson()) {
            json(object);
            return;
        }
        int width = Arrays.stream(fields).mapToInt(String::length).max().orElse(0) + 2;
        for (String field : fields) {
            String value = Table.cell(object.path(field));
            if (!value.isEmpty()) {
                line(styled(Style.DIM, field + " ".repeat(width - field.length())) + value);
            }
        }
    }

    /** As {@link #details}, with all the object's fields. */
    public void allDetails(JsonNode object) {
        details(object, object.propertyStream().map(Map.Entry::getKey).toArray(String[]::new));
    }

    /** Says what was done: as JSON on standard output, or else in words on standard error. */
    public void result(Result result) {
        if (isJson()) {
            json(result.fields());
        } else {
            notices.info(result.sentence());
        }
    }

    /** Indented on a terminal, one line elsewhere. */
    public void json(Object value) {
        try {
            text(Json.write(value, terminal));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Prints the text as it is. The caller must escape whatever came from a broker or a file. */
    public void line(String text) {
        write((text + "\n").getBytes(UTF_8));
    }

    /** Prints text from a broker or a file: unchanged in a pipe, and escaped on a terminal. */
    public void text(String text) {
        line(terminal ? Escapes.block(text) : text);
    }

    public void writeLine(byte[] bytes) {
        write(bytes);
        write(LINE_FEED);
    }

    public void write(byte[] bytes) {
        try {
            out.write(bytes);
            position += bytes.length;
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    /**
     * Ends the command if the reader of its output, such as {@code head}, has exited. A command calls this while it has
     * nothing to write.
     */
    public void requireReader() {
        if (target.readerLeft()) {
            throw new OutputClosedException();
        }
    }

    static Failure unwritable(IOException e) {
        String reason = Causes.reason(e);
        return reason.contains("Broken pipe")
                ? new OutputClosedException()
                : new UnexpectedException(
                        "cannot write the output: " + reason + ". What was not written has not been taken", e);
    }
}
