package mqsh.amqp1;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * A message's sections with the body's bytes cut out, so that the body is stored only once. A data section keeps its
 * size field and loses its content, as does a text or binary value if {@link #cut} is asked to. Any other body is cut
 * out whole, together with the footer, and stays in its AMQP encoding.
 */
@SuppressWarnings("EnumOrdinal") // An EnumMap for each message is a measurable part of its cost.
public final class MessageOutline {
    public static final MessageOutline EMPTY = parse(new byte[0]);

    /** The limit on all sections together, without the body. */
    public static final int MAX_BYTES = 1 << 20;

    /** The position and size of a part of the body that was cut out. */
    private record Hole(int at, int size) {}

    /** An outline's bytes, and the body that was cut out of it. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes them.
    public record Cut(byte[] outline, byte[] body) {}

    private final byte[] bytes;

    /** Each section with its descriptor, by the ordinal of its kind. */
    private final @Nullable Encoded[] wholes = new Encoded[MessageSection.ALL.size()];

    private final List<Hole> holes = new ArrayList<>(1);
    private final int from;

    /** Where the bare message begins: the properties, or else the first section after them. */
    private int bareAt;

    private int bodyAt;
    private @Nullable List<Encoded> fields;
    private boolean text;
    private boolean data;

    private MessageOutline(byte[] bytes, int from) {
        this.from = from;
        this.bareAt = from;
        this.bytes = bytes;
        this.bodyAt = bytes.length;
    }

    /**
     * Takes a message apart.
     *
     * @param plainValues a value that is text or binary is the body as it stands, and not in its encoding
     */
    public static Cut cut(byte[] message, int from, int to, boolean plainValues) {
        List<Hole> parts = new ArrayList<>(1);
        int bodyBytes = 0;
        for (int at = from, end; at < to; at = end) {
            end = Encoded.endOf(message, at, to);
            MessageSection section = MessageSection.at(message, at, to);
            if (section.isBody()) {
                Encoded value = new Encoded(message, at, end).described();
                boolean plain = section == MessageSection.DATA
                        ? value.isBinary()
                        : section == MessageSection.VALUE && plainValues && (value.isString() || value.isBinary());
                if (!plain && (section == MessageSection.DATA || !parts.isEmpty())) {
                    throw new InvalidValueException("a message's body mixes sections of different kinds");
                }
                int content = plain ? value.from + 1 + Encoded.sizeWidth(value.code()) : at;
                end = plain ? end : to;
                parts.add(new Hole(content, end - content));
                bodyBytes += end - content;
            }
            if (end - from - bodyBytes > MAX_BYTES) {
                throw new InvalidValueException("a message may have at most " + MAX_BYTES + " bytes beside its body");
            }
        }
        byte[] outline = new byte[to - from - bodyBytes];
        int copied = from;
        int filled = 0;
        for (Hole part : parts) {
            System.arraycopy(message, copied, outline, filled, part.at() - copied);
            filled += part.at() - copied;
            copied = part.at() + part.size();
        }
        System.arraycopy(message, copied, outline, filled, to - copied);
        return new Cut(outline, joined(message, parts, bodyBytes));
    }

    public static MessageOutline parse(byte[] bytes) {
        return parse(bytes, 0);
    }

    public static MessageOutline parse(byte[] bytes, int from) {
        MessageOutline outline = new MessageOutline(bytes, from);
        MessageSection last = null;
        for (int at = from; at < bytes.length; ) {
            MessageSection section = MessageSection.at(bytes, at, bytes.length);
            boolean moreData = section == MessageSection.DATA && last == MessageSection.DATA;
            if (last != null && !moreData && (section.compareTo(last) <= 0 || (section.isBody() && last.isBody()))) {
                throw new InvalidValueException("a message's sections are out of order");
            }
            outline.data |= section == MessageSection.DATA;
            at = section.isBody() ? outline.readHole(at) : outline.read(section, at);
            outline.bareAt = section.compareTo(MessageSection.PROPERTIES) < 0 ? at : outline.bareAt;
            last = section;
        }
        return outline;
    }

    /** The outline's bytes, which the caller must not change. */
    byte[] toBytes() {
        return from == 0 ? bytes : Arrays.copyOfRange(bytes, from, bytes.length);
    }

    /** {@link Encoded#NULL} if there is none. */
    public Encoded get(MessageSection section) {
        Encoded whole = wholes[section.ordinal()];
        return whole == null ? Encoded.NULL : whole.described();
    }

    /** The fields of the properties section. */
    List<Encoded> fields() {
        if (fields == null) {
            fields = get(MessageSection.PROPERTIES).elements();
        }
        return fields;
    }

    /** Whether the body is to be read as sections. An empty one is then a message without a body. */
    public boolean hasEncodedBody() {
        return holes.isEmpty();
    }

    public boolean hasOneDataSection() {
        return data && holes.size() == 1;
    }

    boolean hasTextBody() {
        return text;
    }

    public boolean hasSameFront(MessageOutline other) {
        return Arrays.equals(bytes, from, bareAt, other.bytes, other.from, other.bareAt);
    }

    /** The bare message with its body put back, after a new header and new annotations in {@code front}. */
    public Payload behind(byte[] front, byte[] body) {
        if (holes.size() > 1) {
            return requireNonNull(filled(new FieldWriter().bytes(front).bytes(bytes, bareAt, bodyAt), body));
        }
        int holeAt = hasEncodedBody() ? bytes.length : holes.get(0).at();
        byte[] head = Arrays.copyOf(front, front.length + holeAt - bareAt);
        System.arraycopy(bytes, bareAt, head, front.length, holeAt - bareAt);
        return new Payload(
                head, body, holeAt == bytes.length ? Payload.NOTHING : Arrays.copyOfRange(bytes, holeAt, bytes.length));
    }

    /** Writes the section's original bytes, if the message has that section. */
    void copy(MessageSection section, FieldWriter out) {
        Encoded whole = wholes[section.ordinal()];
        if (whole != null) {
            whole.writeTo(out);
        }
    }

    /** Appends the body, in its original sections, to {@code head}. Returns null if the body's size has changed. */
    @Nullable
    Payload filled(FieldWriter head, byte[] body) {
        long size = 0;
        for (Hole hole : holes) {
            size += hole.size();
        }
        if (size != body.length) {
            return null;
        }
        if (holes.size() == 1) {
            int at = holes.get(0).at();
            return new Payload(
                    head.bytes(bytes, bodyAt, at).toBytes(), body, Arrays.copyOfRange(bytes, at, bytes.length));
        }
        int copied = bodyAt;
        int used = 0;
        for (Hole hole : holes) {
            head.bytes(bytes, copied, hole.at()).bytes(body, used, used + hole.size());
            copied = hole.at();
            used += hole.size();
        }
        return Payload.of(head.bytes(bytes, copied, bytes.length).toBytes());
    }

    private int read(MessageSection section, int at) {
        Encoded whole = Encoded.at(bytes, at, bytes.length);
        if (!section.holds(whole.described())) {
            throw new InvalidValueException("a message's section " + section + " is of the wrong type");
        }
        wholes[section.ordinal()] = whole;
        return whole.to;
    }

    private int readHole(int at) {
        int code = Encoded.codeAt(bytes, at, bytes.length);
        int width = Encoded.sizeWidth(bytes[code]);
        long size = Encoded.number(bytes, code + 1, width, bytes.length);
        holes.add(new Hole(code + 1 + width, (int) Math.min(size, Integer.MAX_VALUE)));
        text = (bytes[code] & 1) == 1;
        bodyAt = Math.min(bodyAt, at);
        return code + 1 + width;
    }

    private static byte[] joined(byte[] message, List<Hole> parts, int size) {
        if (parts.size() == 1) {
            Hole only = parts.get(0);
            return Arrays.copyOfRange(message, only.at(), only.at() + only.size());
        }

        ByteBuffer body = ByteBuffer.allocate(size);
        parts.forEach(part -> body.put(message, part.at(), part.size()));
        return body.array();
    }
}
