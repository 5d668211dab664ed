package mqsh.cli.pipeline.input;

import java.io.IOException;
import java.io.InputStream;

/**
 * Puts each JSON value of a stream, or each element of a top-level array, on one line. It does not validate the JSON.
 */
final class JsonLines extends BulkInputStream {
    private final InputStream in;
    private boolean inArray;
    private boolean inString;
    private boolean escaped;
    private boolean lineBegun;
    private int depth;

    JsonLines(InputStream in) {
        this.in = in;
    }

    /** The output is never longer than the input, so the bytes are rewritten in place. */
    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int end = offset;
        while (end == offset && length > 0) {
            int count = in.read(into, offset, length);
            if (count < 0) {
                if (inArray && !lineBegun) {
                    throw new IOException("its array is never closed, so it was cut short");
                }
                return -1;
            }
            for (int i = offset; i < offset + count; i++) {
                byte next = into[i];
                if (depth == 0 && !inString && isBetweenValues(next)) {
                    if (lineBegun) {
                        into[end++] = '\n';
                    }
                    lineBegun = false;
                } else {
                    lineBegun = true;
                    into[end++] = inValue(next);
                }
            }
        }
        return end - offset;
    }

    private boolean isBetweenValues(byte next) {
        if (next == (inArray ? ']' : '[')) {
            inArray = !inArray;
            return true;
        }
        return Character.isWhitespace(next) || (inArray && next == ',');
    }

    private byte inValue(byte next) {
        if (inString) {
            inString = escaped || next != '"';
            escaped = !escaped && next == '\\';
            return next;
        }
        inString = next == '"';
        depth += next == '{' || next == '[' ? 1 : (next == '}' || next == ']') && depth > 0 ? -1 : 0;
        return next == '\n' ? (byte) ' ' : next;
    }
}
