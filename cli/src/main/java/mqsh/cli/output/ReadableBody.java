package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import mqsh.cli.format.JsonLayout;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.format.xml.Xml;
import mqsh.cli.format.xml.XmlLayout;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A body as a terminal and the broker's page show it: unpacked, decoded and indented, or else binary.
 *
 * @param remarks what the body is, or why it is not decoded
 * @param text not yet escaped; null if the body is binary
 * @param content the bytes after unpacking
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record ReadableBody(List<String> remarks, @Nullable String text, byte[] content) {
    /** Showing takes several copies, and nobody reads more than this on a screen. */
    public static final int MAX_SHOWN_BYTES = 4 * 1024 * 1024;

    private static final int HEX_BYTES_PER_LINE = 16;

    /** Throws {@link BodyException} if the body, whose stored form is {@code bytes}, does not decode. */
    public static ReadableBody of(Body body, byte[] bytes, int maxUnpackedBytes) {
        if (!body.unpacksWithin(maxUnpackedBytes)) {
            return undecoded("unpacks to more than " + size(maxUnpackedBytes), bytes);
        }
        String text = body.isStructured() || (body.isConverted() && body.text() != null) ? body.plain() : body.text();
        return new ReadableBody(body.layers(), isBinary(text) ? null : indented(requireNonNull(text)), body.content());
    }

    public static ReadableBody undecoded(String why, byte[] bytes) {
        String text = Utf8.decodeOrNull(bytes);
        return new ReadableBody(List.of(why), isBinary(text) ? null : text, bytes);
    }

    void print(Output out) {
        if (text == null) {
            hex(out, content);
        } else if (!text.isEmpty()) {
            out.line(Escapes.block(text));
        }
    }

    private static String size(int bytes) {
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + " MiB" : (bytes >> 10) + " KiB";
    }

    private static boolean isBinary(@Nullable String text) {
        return text == null || text.indexOf('\0') >= 0;
    }

    private static String indented(String text) {
        return Xml.isLikely(text) ? XmlLayout.indented(text) : JsonLayout.indented(text);
    }

    private static void hex(Output out, byte[] body) {
        HexFormat spaced = HexFormat.ofDelimiter(" ");
        for (int offset = 0; offset < body.length; offset += HEX_BYTES_PER_LINE) {
            int end = Math.min(body.length, offset + HEX_BYTES_PER_LINE);
            String letters = new String(body, offset, end - offset, ISO_8859_1).replaceAll("[^ -~]", ".");
            out.line(out.styled(Style.DIM, spaced.toHexDigits(offset))
                    + String.format("  %-47s  %s", spaced.formatHex(body, offset, end), letters));
        }
    }
}
