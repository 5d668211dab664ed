package mqsh.amqp1;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * A message's sections without the bytes that are its body to other protocols, so that the body is kept once. A data
 * section keeps its size and loses its content, and so may a value that is text or binary. Any other body is left out
 * whole, with the footer, and stays encoded.
 */
public final class BodilessSections {
    public static final BodilessSections EMPTY = parse(new byte[0]);

    /** Of all sections together, apart from the body. */
    public static final int MAX_BYTES = 1 << 20;

    /** Where a part of the body belongs. */
    private record Hole(int at, int size) {}

    /** An outline's bytes, and the body that was cut out of it. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes them.
    public record Cut(byte[] outline, byte[] body) {}

    private final byte[] bytes;
    private final Map<MessageSection, Encoded> wholes = new EnumMap<>(MessageSection.class);
    private final List<Hole> holes = new ArrayList<>(1);
    private int bodyAt;
    private boolean text;
    private boolean data;

    private BodilessSections(byte[] bytes) {
        this.bytes = bytes;
        this.bodyAt = bytes.length;
    }

    /**
     * Takes a message apart.
     *
     * @param plainValues a value that is text or binary is the body as it stands, and not in its encoding
     */
    public static Cut cut(byte[] message, int from, int to, boolean plainValues) {
        FieldWriter outline = new FieldWriter();
        List<Hole> parts = new ArrayList<>(1);
        for (int at = from; at < to; ) {
            Encoded whole = Encoded.at(message, at, to);
            MessageSection section = sectionAt(message, at, to);
            Encoded value = section.isBody() ? whole.described() : whole;
            boolean plain = section == MessageSection.DATA
                    ? value.isBinary()
                    : section == MessageSection.VALUE && plainValues && (value.isString() || value.isBinary());
            if (plain) {
                int content = value.from + 1 + Encoded.sizeWidth(value.code());
                outline.bytes(message, at, content);
                parts.add(new Hole(content, whole.to - content));
            } else if (section.isBody() && section != MessageSection.DATA && parts.isEmpty()) {
                parts.add(new Hole(at, to - at));
                break;
            } else if (section.isBody()) {
                throw new InvalidValueException("a message's body mixes sections of different kinds");
            } else {
                whole.writeTo(outline);
            }
            if (outline.size() > MAX_BYTES) {
                throw new InvalidValueException("a message may have at most " + MAX_BYTES + " bytes beside its body");
            }
            at = whole.to;
        }
        return new Cut(outline.toBytes(), joined(message, parts));
    }

    public static BodilessSections parse(byte[] bytes) {
        return parse(bytes, 0);
    }

    public static BodilessSections parse(byte[] bytes, int from) {
        BodilessSections outline = new BodilessSections(bytes);
        MessageSection last = null;
        for (int at = from; at < bytes.length; ) {
            MessageSection section = sectionAt(bytes, at, bytes.length);
            boolean moreData = section == MessageSection.DATA && last == MessageSection.DATA;
            if (last != null && !moreData && (section.compareTo(last) <= 0 || (section.isBody() && last.isBody()))) {
                throw new InvalidValueException("a message's sections are out of order");
            }
            outline.data |= section == MessageSection.DATA;
            at = section.isBody() ? outline.readHole(at) : outline.read(section, at);
            last = section;
        }
        return outline;
    }

    /** {@link Encoded#NULL} if there is none. */
    public Encoded get(MessageSection section) {
        Encoded whole = wholes.get(section);
        return whole == null ? Encoded.NULL : whole.described();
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

    public boolean hasSameFront(BodilessSections other) {
        return get(MessageSection.HEADER).equals(other.get(MessageSection.HEADER))
                && get(MessageSection.ANNOTATIONS).equals(other.get(MessageSection.ANNOTATIONS));
    }

    /** The message as it came, with its own body, behind another header and other annotations. */
    public Payload behind(byte[] front, byte[] body) {
        FieldWriter head = new FieldWriter().bytes(front);
        copy(MessageSection.PROPERTIES, head);
        copy(MessageSection.APPLICATION_PROPERTIES, head);
        return hasEncodedBody()
                ? new Payload(head.toBytes(), body, Payload.NOTHING)
                : requireNonNull(filled(head, body));
    }

    /** Writes the section as it came, if it did. */
    void copy(MessageSection section, FieldWriter out) {
        Encoded whole = wholes.get(section);
        if (whole != null) {
            whole.writeTo(out);
        }
    }

    /** The head, and then the body in its sections. Null if the body is not of their size. */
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
        wholes.put(section, whole);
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

    private static MessageSection sectionAt(byte[] bytes, int at, int limit) {
        if (bytes[at] != 0) {
            throw new InvalidValueException("a message holds a value that is no section");
        }
        return MessageSection.of(Encoded.at(bytes, at + 1, limit));
    }

    private static byte[] joined(byte[] message, List<Hole> parts) {
        int size = 0;
        for (Hole part : parts) {
            size += part.size();
        }
        ByteBuffer body = ByteBuffer.allocate(size);
        parts.forEach(part -> body.put(message, part.at(), part.size()));
        return body.array();
    }
}
