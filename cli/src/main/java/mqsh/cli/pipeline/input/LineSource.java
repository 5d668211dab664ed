package mqsh.cli.pipeline.input;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.OptionalLong;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import org.jspecify.annotations.Nullable;

/** One message for each line of an input. Lines end at a delimiter, and every other byte belongs to them. */
public final class LineSource implements Source {
    /** Makes the message of a line, or returns null to skip the line. */
    public interface Parser {
        @Nullable
        Delivery parse(byte[] line, long number);

        /** The word for one part of the input in error messages. */
        default String unit() {
            return "line";
        }
    }

    private final Input input;
    private final byte[] delimiter;
    private final Parser parser;
    private final PartialLine partial = new PartialLine();
    private byte[] chunk = {};
    private int position;
    private long lines;
    private long bytes;
    private long messages;
    private long passedOver;

    public LineSource(Input input, Parser parser) {
        this(input, new byte[] {'\n'}, parser);
    }

    public LineSource(Input input, byte[] delimiter, Parser parser) {
        this.input = input;
        this.delimiter = delimiter;
        this.parser = parser;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        for (byte[] line = nextLine(wait); line != null; line = nextLine(wait)) {
            try {
                Delivery delivery = parser.parse(line, ++lines);
                if (delivery != null) {
                    messages++;
                    bytes += line.length + delimiter.length;
                    return delivery;
                }
                passedOver += line.length + delimiter.length;
            } catch (Failure failure) {
                throw failure.at(place(lines));
            }
        }
        return null;
    }

    String place(long number) {
        return input.name() + ", " + parser.unit() + " " + number;
    }

    private byte @Nullable [] nextLine(Duration wait) {
        byte last = delimiter[delimiter.length - 1];
        while (true) {
            int start = position;
            int end = start;
            while (end < chunk.length && chunk[end] != last) {
                end++;
            }
            position = Math.min(end + 1, chunk.length);
            if (end < chunk.length && partial.size() == 0 && delimiter.length == 1) {
                return Arrays.copyOfRange(chunk, start, end);
            }
            partial.write(chunk, start, position - start);
            if (partial.size() > Input.MAX_BYTES + delimiter.length) {
                throw Input.tooLarge(place(lines + 1));
            }
            if (partial.endsWith(delimiter)) {
                return partial.takeWithout(delimiter.length);
            }
            if (position == chunk.length) {
                position = 0;
                chunk = requireNonNullElse(input.next(wait), new byte[0]);
                if (chunk.length == 0) {
                    return input.ended() && partial.size() > 0 ? partial.takeWithout(0) : null;
                }
            }
        }
    }

    /** The start of a line whose end has not been seen. */
    private static final class PartialLine extends ByteArrayOutputStream {
        boolean endsWith(byte[] end) {
            return count >= end.length && Arrays.equals(buf, count - end.length, count, end, 0, end.length);
        }

        byte[] takeWithout(int lastBytes) {
            byte[] line = Arrays.copyOf(buf, count - lastBytes);
            reset();
            return line;
        }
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
                : OptionalLong.of(Math.round((double) (input.size() - passedOver) / bytes * messages));
    }

    @Override
    public void close() {
        input.close();
    }
}
