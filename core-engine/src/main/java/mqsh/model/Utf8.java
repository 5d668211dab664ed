package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Strict UTF-8, for deciding whether bytes may be treated as text without changing them. */
public final class Utf8 {
    private Utf8() {}

    /** Whether the text can be a name or a routing key. */
    public static boolean fitsShortString(String text) {
        int limit = FieldWriter.MAX_SHORT_STRING_BYTES;
        return text.length() <= limit / 3 || text.getBytes(UTF_8).length <= limit;
    }

    public static @Nullable String decodeOrNull(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }
}
