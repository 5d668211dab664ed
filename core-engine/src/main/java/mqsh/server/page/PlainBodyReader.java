package mqsh.server.page;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import mqsh.model.Message;
import mqsh.model.Utf8;

/** The reader of a broker that was given none: it unpacks gzip, and knows UTF-8 text. */
final class PlainBodyReader implements BodyReader {
    private static final int MAX_UNPACKED_BYTES = 4 << 20;

    @Override
    public Decoded read(Message message) {
        byte[] body = message.body();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            byte[] content = in.readNBytes(MAX_UNPACKED_BYTES + 1);
            return content.length > MAX_UNPACKED_BYTES
                    ? textOrBinary(List.of("unpacks to more than " + (MAX_UNPACKED_BYTES >> 20) + " MiB"), body)
                    : textOrBinary(List.of("gzip of " + content.length), content);
        } catch (IOException notGzip) {
            return textOrBinary(List.of(), body);
        }
    }

    static Decoded textOrBinary(List<String> remarks, byte[] content) {
        String text = Utf8.decodeOrNull(content);
        return new Decoded(remarks, text == null || text.indexOf('\0') >= 0 ? null : text, content);
    }
}
