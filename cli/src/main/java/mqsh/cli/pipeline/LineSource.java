package mqsh.cli.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/** One message for each line of an input. Lines end at a line feed alone, and every other byte belongs to them. */
public final class LineSource implements Source {
    /** Makes the message of a line; null to pass it over. */
    public interface Parser {
        @Nullable
        Delivery parse(byte[] line, long number);
    }

    private final Input input;
    private final Parser parser;
    private final ByteArrayOutputStream begun = new ByteArrayOutputStream();
    private byte[] chunk = {};
    private int position;
    private long lines;
    private long bytes;
    private long messages;
    private long passedOver;

    public LineSource(Input input, Parser parser) {
        this.input = input;
        this.parser = parser;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        for (byte[] line = nextLine(wait); line != null; line = nextLine(wait)) {
            try {
                Delivery delivery = parser.parse(line, ++lines);
                if (delivery != null) {
                    messages++;
                    bytes += line.length + 1;
                    return delivery;
                }
                passedOver += line.length + 1;
            } catch (Failure failure) {
                throw failure.at(input.name() + ", line " + lines);
            }
        }
        return null;
    }

    private byte @Nullable [] nextLine(Duration wait) {
        while (true) {
            int start = position;
            int end = start;
            while (end < chunk.length && chunk[end] != '\n') {
                end++;
            }
            position = end + 1;
            if (end < chunk.length && begun.size() == 0) {
                return Arrays.copyOfRange(chunk, start, end);
            }
            begun.write(chunk, start, end - start);
            if (begun.size() > Input.MAX_BYTES) {
                throw Input.tooLarge(input.name() + ", line " + (lines + 1));
            }
            if (end < chunk.length) {
                return takeBegun();
            }
            position = 0;
            chunk = requireNonNullElse(input.next(wait), new byte[0]);
            if (chunk.length == 0) {
                return input.ended() && begun.size() > 0 ? takeBegun() : null;
            }
        }
    }

    private byte[] takeBegun() {
        byte[] line = begun.toByteArray();
        begun.reset();
        return line;
    }

    @Override
    public boolean exhausted() {
        return input.ended();
    }

    /** An estimate from the size of the file and of the lines so far. */
    @Override
    public OptionalLong expected() {
        return input.size() == 0 || bytes == 0
                ? OptionalLong.empty()
                : OptionalLong.of((long) ((double) (input.size() - passedOver) / bytes * messages));
    }

    @Override
    public void close() {
        input.close();
    }
}
