package mqsh.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import mqsh.model.FieldWriter;

/** Writes one frame. Whatever a header holds, it stays one header: what the version cannot carry is escaped or replaced. */
public final class FrameEncoder {
    private final FieldWriter out;
    private final StompVersion version;

    /** Writes the first line. */
    public FrameEncoder(FieldWriter out, StompVersion version, Command command) {
        this.out = out;
        this.version = command.escapes() ? version : StompVersion.V1_0;
        out.bytes(command.name().getBytes(UTF_8)).octet('\n');
    }

    /**
     * Writes a whole frame. It adds no content-length, because that header decides the JMS message type on some
     * brokers.
     */
    public static void write(FieldWriter out, StompVersion version, Frame frame) {
        FrameEncoder encoder = new FrameEncoder(out, version, frame.command());
        frame.headers().forEach(encoder::header);
        encoder.end(frame.body());
    }

    /** Whether the header would arrive as it is. */
    public static boolean carries(StompVersion version, String name, String value) {
        String both = name + value;
        return !name.isEmpty()
                && both.indexOf(0) < 0
                && (version == StompVersion.V1_2 || both.indexOf('\r') < 0)
                && (version != StompVersion.V1_0 || (both.indexOf('\n') < 0 && name.indexOf(':') < 0));
    }

    public FrameEncoder header(String name, String value) {
        text(name, true).octet(':');
        text(value, false).octet('\n');
        return this;
    }

    public void end(byte[] body) {
        out.octet('\n').bytes(body).octet(0);
    }

    private FieldWriter text(String text, boolean isName) {
        byte[] bytes = text.getBytes(UTF_8);
        int written = 0;
        for (int i = 0; i < bytes.length; i++) {
            String replacement = switch (bytes[i]) {
                case 0 -> "\uFFFD";
                case '\n' -> "\\n";
                case '\r' -> version == StompVersion.V1_2 ? "\\r" : null;
                case ':' -> version != StompVersion.V1_0 || isName ? "\\c" : null;
                case '\\' -> version != StompVersion.V1_0 ? "\\\\" : null;
                default -> null;
            };
            if (replacement != null) {
                out.bytes(bytes, written, i).bytes(replacement.getBytes(UTF_8));
                written = i + 1;
            }
        }
        return out.bytes(bytes, written, bytes.length);
    }
}
