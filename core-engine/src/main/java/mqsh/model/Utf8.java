package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Strict UTF-8, for deciding whether bytes may be treated as text without changing them. */
public final class Utf8 {
    private Utf8() {}

    public static @Nullable String decodeOrNull(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        return text.indexOf('\uFFFD') < 0 || Arrays.equals(text.getBytes(UTF_8), bytes) ? text : null;
    }
}
