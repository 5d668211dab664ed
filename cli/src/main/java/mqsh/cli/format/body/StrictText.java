package mqsh.cli.format.body;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.model.Utf8;
import org.jspecify.annotations.Nullable;

/** Text to bytes and back, never with a replacement character. */
final class StrictText {
    static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final int MOST_REMEMBERED = 100;
    private static final int XML_DECLARATION_BYTES = 200;
    private static final Map<String, Optional<Charset>> CHARSETS = new ConcurrentHashMap<>();

    private StrictText() {}

    /** Null if Java has none of that name. Finding that out is slow, so it is remembered. */
    static @Nullable Charset charset(String name) {
        if (CHARSETS.size() > MOST_REMEMBERED) {
            CHARSETS.clear();
        }
        return CHARSETS.computeIfAbsent(name, StrictText::lookUp).orElse(null);
    }

    private static Optional<Charset> lookUp(String name) {
        try {
            return Optional.of(Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name));
        } catch (IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    /**
     * The character set of a body. The declared one is used only if the bytes are not valid UTF-8, because a
     * declaration often survives a conversion to UTF-8, as in every JMS TextMessage.
     */
    static Charset charsetOf(byte[] bytes, @Nullable Charset chosen, DeclaredEncoding declared) {
        if (chosen != null) {
            return withByteOrder(chosen, bytes);
        }
        String utf8 = Utf8.decodeOrNull(bytes);
        if (utf8 != null && utf8.startsWith("{") && utf8.indexOf('\0') < 0) {
            return UTF_8;
        }
        Charset named = declared.charset();
        boolean wide = named != null && named.name().matches("UTF-(16|32).*");
        if (utf8 != null && (!wide || (utf8.indexOf('\0') < 0 && utf8.matches("(?s)\\s*[<{\\[].*")))) {
            return UTF_8;
        }
        if (named != null) {
            return withByteOrder(named, bytes);
        }
        Matcher xml = Pattern.compile("<\\?xml[^>]*encoding\\s*=\\s*[\"']([^\"']+)")
                .matcher(new String(bytes, 0, Math.min(bytes.length, XML_DECLARATION_BYTES), ISO_8859_1));
        return requireNonNullElse(xml.lookingAt() ? charset(xml.group(1)) : marked(bytes), UTF_8);
    }

    /** Fixes the byte order of UTF-16, since Java's own would drop the byte order mark and always write big-endian. */
    private static Charset withByteOrder(Charset charset, byte[] bytes) {
        return charset.equals(StandardCharsets.UTF_16) ? requireNonNullElse(marked(bytes), UTF_16BE) : charset;
    }

    private static @Nullable Charset marked(byte[] bytes) {
        int mark = bytes.length < 2 ? 0 : ByteBuffer.wrap(bytes).getChar();
        return mark == 0xFEFF ? UTF_16BE : mark == 0xFFFE ? UTF_16LE : null;
    }

    static @Nullable String decodeOrNull(byte[] bytes, Charset charset) {
        try {
            return charset.equals(UTF_8)
                    ? Utf8.decodeOrNull(bytes)
                    : charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notText) {
            return null;
        }
    }

    static String utf8(byte[] bytes) {
        String text = Utf8.decodeOrNull(bytes);
        if (text == null) {
            throw new BodyException("a string is not UTF-8");
        }
        return text;
    }

    static byte[] encode(String text, Charset charset) {
        if (charset.equals(UTF_8)) {
            // getBytes silently replaces what it cannot encode. The slower encoder is needed only to report that.
            byte[] bytes = text.getBytes(UTF_8);
            if (new String(bytes, UTF_8).equals(text)) {
                return bytes;
            }
        }
        if (!charset.canEncode()) {
            throw new BodyException("Java cannot write " + charset);
        }
        CharBuffer characters = CharBuffer.wrap(text);
        try {
            ByteBuffer bytes = charset.newEncoder().encode(characters);
            byte[] written = new byte[bytes.remaining()];
            bytes.get(written);
            return written;
        } catch (CharacterCodingException e) {
            int missing = text.codePointAt(characters.position());
            throw new BodyException(
                    String.format("%s has no '%s' (U+%04X)", charset, Character.toString(missing), missing));
        }
    }

    static String withoutMark(String text) {
        return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }
}
