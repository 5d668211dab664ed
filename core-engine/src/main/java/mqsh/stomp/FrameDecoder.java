package mqsh.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.ByteWindow;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames. Input may be split anywhere, and no byte is scanned again when more arrives. After
 * an {@link InvalidValueException} nothing tells where the next frame begins, so the connection must end.
 *
 * <pre>
 * COMMAND EOL (name:value EOL)* EOL body NUL      EOL is LF or CR LF; an EOL between frames is a heartbeat
 * </pre>
 */
public final class FrameDecoder extends ByteWindow {
    private static final List<Command> COMMANDS = List.of(Command.values());
    private static final int SHOWN_CHARACTERS = 40;

    private static final int REMEMBERED_LINES = 8;
    private static final int MAX_REMEMBERED_BYTES = 128;

    /** A header line without escapes, and its decoded parts. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record HeaderLine(byte[] raw, String name, String value) {}

    /** By position, the header lines of earlier frames. Most frames repeat them, and then they need no decoding. */
    private final @Nullable HeaderLine[] remembered = new HeaderLine[REMEMBERED_LINES];

    private final int maxHeadBytes;
    private int maxBodyBytes;
    private StompVersion version = StompVersion.V1_2;

    private @Nullable Command command;
    private Map<String, String> headers = new LinkedHashMap<>();
    private boolean dropsCarriageReturns;
    private boolean inBody;
    private int headBytes;
    private int declaredBytes;
    /** How far from the start the end of the current line or body has been looked for. */
    private int scanned;

    public FrameDecoder(int maxHeadBytes, int maxBodyBytes) {
        this.maxHeadBytes = maxHeadBytes;
        this.maxBodyBytes = maxBodyBytes;
    }

    /** Sets the version and the size limit, from the next frame on. */
    public void agree(StompVersion agreed, int newMaxBodyBytes) {
        version = agreed;
        maxBodyBytes = newMaxBodyBytes;
    }

    /** The next whole frame, or null. */
    public @Nullable Frame next() {
        while (!inBody) {
            if (!readLine()) {
                return null;
            }
        }
        int size = declaredBytes < 0 ? find((byte) 0) : declaredBytes;
        if (Math.max(size, scanned) > maxBodyBytes) {
            throw tooLarge();
        }
        if (command == null || size < 0 || end - start <= size) {
            return null;
        }
        if (bytes[start + size] != 0) {
            throw new InvalidValueException("the body is longer than its content-length of " + size + " bytes");
        }
        Frame frame = new Frame(command, headers, Arrays.copyOfRange(bytes, start, start + size));
        skip(size + 1);
        command = null;
        headers = new LinkedHashMap<>();
        inBody = false;
        return frame;
    }

    private boolean readLine() {
        // Some clients end a frame with a second NUL.
        while (command == null && start < end && (bytes[start] == '\n' || bytes[start] == '\r' || bytes[start] == 0)) {
            start++;
        }
        int length = find((byte) '\n');
        if (command == null
                && Math.max(length, scanned) > Command.UNSUBSCRIBE.name().length() + 1) {
            throw unknownCommand(length < 0 ? scanned : length);
        }
        if (command != null && headBytes + Math.max(length, scanned) > maxHeadBytes) {
            throw new InvalidValueException("a frame's headers may be at most " + maxHeadBytes + " bytes long");
        }
        if (length < 0) {
            return false;
        }
        boolean carriageReturn = length > 0 && bytes[start + length - 1] == '\r';
        if (command == null) {
            command = command(carriageReturn ? length - 1 : length);
            dropsCarriageReturns = carriageReturn || version == StompVersion.V1_2;
            headBytes = 0;
        } else {
            headerLine(command, carriageReturn && dropsCarriageReturns ? length - 1 : length);
        }
        headBytes += length + 1;
        skip(length + 1);
        return true;
    }

    private Command command(int length) {
        String name = new String(bytes, start, length, UTF_8);
        for (Command known : COMMANDS) {
            if (known.name().equals(name)) {
                return known;
            }
        }
        throw unknownCommand(length);
    }

    private void headerLine(Command current, int length) {
        if (length == 0) {
            beginBody();
            return;
        }
        int position = headers.size();
        HeaderLine earlier = position < REMEMBERED_LINES ? remembered[position] : null;
        if (earlier != null && Arrays.equals(earlier.raw(), 0, earlier.raw().length, bytes, start, start + length)) {
            headers.putIfAbsent(earlier.name(), earlier.value());
            return;
        }
        int colon = -1;
        boolean escaped = false;
        for (int i = length - 1; i >= 0; i--) {
            byte octet = bytes[start + i];
            colon = octet == ':' ? i : colon;
            escaped |= octet == '\\';
            if (octet == 0) {
                throw new InvalidValueException("the frame ends before the empty line that follows its headers");
            }
        }
        if (colon <= 0) {
            throw new InvalidValueException("the header line '" + shown(length) + "' is not NAME:VALUE");
        }
        String name = new String(bytes, start, colon, UTF_8);
        String value = new String(bytes, start + colon + 1, length - colon - 1, UTF_8);
        if (escaped && version != StompVersion.V1_0 && current.escapes()) {
            headers.putIfAbsent(unescape(name), unescape(value));
        } else {
            headers.putIfAbsent(name, value);
        }
        if (!escaped && position < REMEMBERED_LINES && length <= MAX_REMEMBERED_BYTES) {
            remembered[position] = new HeaderLine(Arrays.copyOfRange(bytes, start, start + length), name, value);
        }
    }

    /** Refuses an invalid content-length at once, without waiting for the body. */
    private void beginBody() {
        String header = headers.get(Frame.CONTENT_LENGTH);
        long declared = header == null ? -1 : Frame.number(Frame.CONTENT_LENGTH, header);
        if (declared > maxBodyBytes) {
            throw tooLarge();
        }
        if (header != null && declared < 0) {
            throw new InvalidValueException("the content-length " + declared + " is negative");
        }
        declaredBytes = (int) declared;
        inBody = true;
    }

    private static String unescape(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char character = text.charAt(i);
            if (character == '\\') {
                int escape = ++i < text.length() ? "nrc\\".indexOf(text.charAt(i)) : -1;
                if (escape < 0) {
                    throw new InvalidValueException(
                            "a backslash in a header must be followed by n, r, c or another backslash");
                }
                character = "\n\r:\\".charAt(escape);
            }
            plain.append(character);
        }
        return plain.toString();
    }

    /** Returns the offset of the byte from {@code start}, or -1. */
    private int find(byte wanted) {
        for (int i = start + scanned; i < end; i++) {
            if (bytes[i] == wanted) {
                return i - start;
            }
        }
        scanned = end - start;
        return -1;
    }

    private void skip(int count) {
        start += count;
        scanned = 0;
    }

    private InvalidValueException unknownCommand(int length) {
        return new InvalidValueException("'" + shown(length) + "' is not a STOMP command");
    }

    private InvalidValueException tooLarge() {
        return new InvalidValueException("a frame's body may be at most " + maxBodyBytes + " bytes long");
    }

    private String shown(int length) {
        return new String(bytes, start, Math.min(length, SHOWN_CHARACTERS), UTF_8)
                .strip()
                .replaceAll("[^ -~]", "?");
    }
}
