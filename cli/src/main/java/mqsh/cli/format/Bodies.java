package mqsh.cli.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.util.zip.GZIPInputStream;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/** Looks inside a body, to show it or to filter on it. The message itself is never changed. */
public final class Bodies {
    /** A small body can unpack to any size. */
    private static final int MAX_UNPACKED_BYTES = 64 * 1024 * 1024;

    /** Showing takes several copies, and nobody reads more than this on a screen. */
    private static final int MAX_SHOWN_BYTES = 4 * 1024 * 1024;

    private Bodies() {}

    /** Null unless the body is whole gzip data of a size that can be shown. */
    public static byte @Nullable [] gunzip(byte[] body) {
        byte[] start = unpackedStart(body, MAX_SHOWN_BYTES);
        return start == null || start.length > MAX_SHOWN_BYTES ? null : start;
    }

    /** One byte more than the limit, if there is more. Null if the body is not gzip. */
    private static byte @Nullable [] unpackedStart(byte[] body, int limit) {
        if (body.length < 2 || body[0] != 0x1f || body[1] != (byte) 0x8b) {
            return null;
        }
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            return in.readNBytes(limit + 1);
        } catch (IOException notGzip) {
            return null;
        }
    }

    /** The body, unpacked if it is gzip, as JSON; a null node if it is none. Exit 2 if it is too large to tell. */
    static JsonNode json(byte[] body) {
        byte[] unpacked = unpackedStart(body, MAX_UNPACKED_BYTES);
        if (unpacked != null && unpacked.length > MAX_UNPACKED_BYTES) {
            throw Failure.usage("it unpacks to more than " + (MAX_UNPACKED_BYTES >> 20) + " MiB, which is the limit");
        }
        return requireNonNullElse(JsonValues.read(requireNonNullElse(unpacked, body)), NullNode.getInstance());
    }

    /** A JSON object or array indented, with its numbers as they were written; any other text as it is. */
    public static String indented(String text) {
        if (!text.stripLeading().startsWith("{") && !text.stripLeading().startsWith("[")) {
            return text;
        }
        StringWriter pretty = new StringWriter();
        try (JsonParser in = TypedJson.FACTORY.createParser(text);
                JsonGenerator out = TypedJson.FACTORY.createGenerator(pretty)) {
            out.setPrettyPrinter(Json.indenting());
            while (in.nextToken() != null) {
                if (in.currentToken().isNumeric()) {
                    out.writeNumber(in.getText());
                } else {
                    out.copyCurrentEvent(in);
                }
            }
        } catch (IOException notJson) {
            return text;
        }
        return pretty.toString();
    }
}
