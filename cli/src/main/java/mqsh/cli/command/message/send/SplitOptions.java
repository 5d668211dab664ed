package mqsh.cli.command.message.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mqsh.cli.driver.Source;
import mqsh.cli.error.UsageException;
import mqsh.cli.pipeline.input.Input;
import mqsh.cli.pipeline.input.LineSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make several messages of one input: text in lines, or bytes between delimiters. */
final class SplitOptions {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.?)", Pattern.DOTALL);

    @Option(
            names = {"-l", "--lines"},
            description = "Send each line of the input as one message. Blank lines are skipped.")
    private boolean lines;

    @Option(
            names = "--delimiter",
            paramLabel = "TEXT",
            description =
                    "Split the input into messages at this text, and keep every other byte. \\n, \\r, \\t, \\0, \\\\ and \\xHH are escapes.")
    private @Nullable String delimiter;

    boolean splits() {
        return lines || delimiter != null;
    }

    boolean readsText() {
        return delimiter == null;
    }

    Source source(Input input, LineSource.Parser bodies) {
        return delimiter != null
                ? new LineSource(input, bytes(delimiter), bodies)
                : new LineSource(input, (line, number) -> {
                    byte[] body = bare(line, number == 1 && input.ended());
                    return isBlank(body) ? null : bodies.parse(body, number);
                });
    }

    /** Files that were joined have a byte order mark at the start of any line. */
    private static byte[] bare(byte[] line, boolean isWholeInput) {
        int mark = BYTE_ORDER_MARK.length;
        int start = line.length >= mark && Arrays.equals(line, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        int end = line.length;
        while (end > start && line[end - 1] == '\r') {
            end--;
        }
        if (isWholeInput && IntStream.range(start, end).anyMatch(i -> line[i] == '\r')) {
            throw new UsageException("its lines end in a carriage return alone. Split it with --delimiter '\\r'");
        }
        return end - start == line.length ? line : Arrays.copyOfRange(line, start, end);
    }

    private static boolean isBlank(byte[] line) {
        for (byte b : line) {
            if (b != ' ' && b != '\t') {
                return false;
            }
        }
        return true;
    }

    private static byte[] bytes(String delimiter) {
        if (delimiter.isEmpty()) {
            throw new UsageException("--delimiter is empty. For the byte 0 write '\\0'");
        }
        String oneCharForEachByte = new String(delimiter.getBytes(UTF_8), ISO_8859_1);
        return ESCAPE.matcher(oneCharForEachByte)
                .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))))
                .getBytes(ISO_8859_1);
    }

    private static String unescaped(String code) {
        return switch (code) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "0" -> "\0";
            case "\\" -> "\\";
            default -> {
                if (code.length() != "xHH".length()) {
                    throw new UsageException("--delimiter knows the escapes \\n, \\r, \\t, \\0, \\\\ and \\xHH");
                }
                yield Character.toString(Integer.parseInt(code.substring(1), 16));
            }
        };
    }
}
