package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import mqsh.cli.format.JsonLayout;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.xml.Xml;
import mqsh.cli.format.xml.XmlLayout;
import mqsh.model.Utf8;

/**
 * A body for a person: unpacked, decoded and indented, or else in hex.
 *
 * @param remarks what it is, or why it is shown in hex
 */
record ReadableBody(List<String> remarks, Consumer<Output> printer) {
    /** Showing takes several copies, and nobody reads more than this on a screen. */
    private static final int MAX_SHOWN_BYTES = 4 * 1024 * 1024;

    private static final int HEX_BYTES_PER_LINE = 16;

    /** A {@link BodyException} if it does not decode. */
    static ReadableBody of(Body body, byte[] bytes) {
        if (!body.unpacksWithin(MAX_SHOWN_BYTES)) {
            return undecoded("unpacks to more than " + (MAX_SHOWN_BYTES >> 20) + " MiB", bytes);
        }
        String text = body.isStructured() || (body.isConverted() && body.text() != null) ? body.plain() : body.text();
        if (text == null || text.indexOf('\0') >= 0) {
            return new ReadableBody(body.layers(), out -> hex(out, body.content()));
        }
        return new ReadableBody(body.layers(), out -> {
            if (!text.isEmpty()) {
                out.line(Escapes.block(Xml.isLikely(text) ? XmlLayout.indented(text) : JsonLayout.indented(text)));
            }
        });
    }

    static ReadableBody undecoded(String why, byte[] bytes) {
        String text = Utf8.decodeOrNull(bytes);
        return new ReadableBody(
                List.of(why),
                text == null || text.indexOf('\0') >= 0
                        ? out -> hex(out, bytes)
                        : out -> out.line(Escapes.block(text)));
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
