package mqsh.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Utf8;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.jspecify.annotations.Nullable;

/**
 * One AMQP value, as a view of its bytes. Decoding to Java objects would lose types, such as timestamp against long,
 * so messages are taken apart and put together as these, and what is not changed keeps its bytes.
 */
public final class Encoded {
    public static final int TIMESTAMP = 0x83;
    public static final Encoded NULL = new Encoded(new byte[] {0x40}, 0, 1);

    /** The limit on array elements that take no bytes, such as nulls. The array's size does not bound their number. */
    private static final int MAX_EMPTY_ELEMENTS = 16;

    private static final int NULL_CODE = 0x40;
    static final int SMALL_ULONG = 0x53;
    private static final int BINARY = 0xA0;
    private static final int STRING = 0xA1;
    private static final int SYMBOL = 0xA3;
    private static final int LIST = 0xC0;
    private static final int MAP = 0xC1;
    private static final int ARRAY = 0xE0;
    private static final int EMPTY_LIST = 0x45;
    /** The bit, in a format code from {@code 0xA0}, which says that the size and count take four bytes and not one. */
    private static final int WIDE = 0x10;

    final byte[] bytes;
    final int from;
    final int to;

    Encoded(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
    }

    /**
     * The value that begins at {@code from} and must end by {@code limit}. Nested values are checked only when they are
     * read.
     */
    public static Encoded at(byte[] bytes, int from, int limit) {
        return new Encoded(bytes, from, endOf(bytes, from, limit));
    }

    /** Where the value that begins at {@code from} ends. */
    static int endOf(byte[] bytes, int from, int limit) {
        int code = codeAt(bytes, from, limit);
        return end(bytes, bytes[code] & 0xFF, code + 1, limit);
    }

    /** Encodes any object that Qpid's codec can write. */
    public static Encoded of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        FieldWriter out = new FieldWriter();
        Codec.forValues().write(value, out);
        return taken(out);
    }

    public static Encoded string(String text) {
        return sized(STRING, text.getBytes(UTF_8));
    }

    public static Encoded symbol(String text) {
        return sized(SYMBOL, text.getBytes(UTF_8));
    }

    public static Encoded binary(byte[] content) {
        return sized(BINARY, content);
    }

    public static Encoded timestamp(long millis) {
        return taken(new FieldWriter().octet(TIMESTAMP).int64(millis));
    }

    public static Encoded list(List<Encoded> elements) {
        return compound(LIST, elements);
    }

    /** A list with four-byte counts, however short it is. */
    static Encoded wideList(List<Encoded> elements) {
        return wide(LIST, elements);
    }

    /** A map, from alternating keys and values. */
    public static Encoded map(List<Encoded> keysAndValues) {
        return compound(MAP, keysAndValues);
    }

    static Encoded arrayOfMaps(List<Encoded> maps) {
        FieldWriter out = new FieldWriter().octet(ARRAY | WIDE);
        int size = out.beginLength();
        out.uint32(maps.size()).octet(MAP | WIDE);
        maps.forEach(map -> writeWide(out, map.elements()));
        return taken(out.endLength(size));
    }

    /** Writes the format code and size of a string or of binary data, without the content. */
    static void writeSize(FieldWriter out, boolean text, int size) {
        writeSize(out, text ? STRING : BINARY, size);
    }

    public int code() {
        return bytes[from] & 0xFF;
    }

    public boolean isNull() {
        return code() == NULL_CODE;
    }

    public boolean isDescribed() {
        return code() == 0;
    }

    public boolean isString() {
        return is(STRING);
    }

    public boolean isSymbol() {
        return is(SYMBOL);
    }

    public boolean isBinary() {
        return is(BINARY);
    }

    public boolean isList() {
        return is(LIST) || code() == EMPTY_LIST;
    }

    public boolean isMap() {
        return is(MAP);
    }

    public boolean isArray() {
        return is(ARRAY);
    }

    /** Whether it is a list or a map with four-byte counts, though one byte would clearly have been enough. */
    public boolean isNeedlesslyWide() {
        return (code() == (LIST | WIDE) || code() == (MAP | WIDE)) && to - from < 0xF0;
    }

    public Encoded descriptor() {
        return at(bytes, from + 1, to);
    }

    /** The value without its descriptor, if it has one. */
    public Encoded described() {
        return new Encoded(bytes, isDescribed() ? descriptorEnd(bytes, from, to) : from, to);
    }

    /** The content of a string, a symbol or binary data. */
    public byte[] content() {
        return Arrays.copyOfRange(bytes, from + 1 + sizeWidth(code()), to);
    }

    /** Null unless it is a string or a symbol in UTF-8. */
    public @Nullable String text() {
        return isString() || isSymbol() ? Utf8.decodeOrNull(content()) : null;
    }

    /**
     * A boolean, number, character or UUID, in the type that Qpid's codec uses; a timestamp as a long. Null for other
     * values.
     */
    public @Nullable Object scalar() {
        // The commonest types are read here, because calling the codec costs more than the rest of a small message.
        return switch (code()) {
            case NULL_CODE -> null;
            case 0x41 -> true;
            case 0x42 -> false;
            case SMALL_ULONG -> UnsignedLong.valueOf(bytes[from + 1] & 0xFFL);
            case 0x54 -> Integer.valueOf(bytes[from + 1]);
            case 0x55 -> Long.valueOf(bytes[from + 1]);
            case 0x71 -> Integer.valueOf((int) number(bytes, from + 1, 4, to));
            case 0x80 -> UnsignedLong.valueOf(number(bytes, from + 1, 8, to));
            case 0x81, TIMESTAMP -> Long.valueOf(number(bytes, from + 1, 8, to));
            default ->
                isDescribed() || code() >= BINARY || isList()
                        ? null
                        : Codec.forValues().read(Codec.wrap(bytes, from, to));
        };
    }

    /** The elements of a list or an array, or the alternating keys and values of a map. Empty for other values. */
    public List<Encoded> elements() {
        if (code() < LIST) {
            return List.of();
        }
        int width = sizeWidth(code());
        long count = number(bytes, from + 1 + width, width, to);
        int next = from + 1 + 2 * width;
        if (count > to - next + (isArray() ? MAX_EMPTY_ELEMENTS : 0) || (isMap() && count % 2 != 0)) {
            throw new InvalidValueException("a list, map or array cannot have the " + count + " elements that it says");
        }
        if (isArray()) {
            return count == 0 ? List.of() : arrayElements(next, count);
        }
        List<Encoded> elements = new ArrayList<>((int) Math.min(count, 16));
        for (; count > 0; count--) {
            Encoded element = at(bytes, next, to);
            elements.add(element);
            next = element.to;
        }
        return elements;
    }

    /** The entries of a map whose keys are text. Empty for other values. */
    public Map<String, Encoded> entries() {
        if (!isMap()) {
            return Map.of();
        }
        Map<String, Encoded> entries = new LinkedHashMap<>();
        List<Encoded> elements = elements();
        for (int i = 0; i < elements.size(); i += 2) {
            String key = elements.get(i).text();
            if (key != null) {
                entries.putIfAbsent(key, elements.get(i + 1));
            }
        }
        return entries;
    }

    /** The field at this index. A list may leave out its trailing fields, which are then null. */
    public static Encoded field(List<Encoded> fields, int index) {
        return index < fields.size() ? fields.get(index) : NULL;
    }

    /** A copy that stays valid when the frame's buffer is reused. */
    public Encoded copy() {
        return new Encoded(Arrays.copyOfRange(bytes, from, to), 0, to - from);
    }

    public void writeTo(FieldWriter out) {
        out.bytes(bytes, from, to);
    }

    /**
     * An array's elements share one format code. A shared descriptor is dropped, since copying it to each element could
     * take unbounded memory.
     */
    private List<Encoded> arrayElements(int constructor, long count) {
        List<Encoded> elements = new ArrayList<>();
        int code = codeAt(bytes, constructor, to);
        int next = code + 1;
        for (long left = count; left > 0; left--) {
            int end = end(bytes, bytes[code] & 0xFF, next, to);
            byte[] element = Arrays.copyOfRange(bytes, next - 1, end);
            element[0] = bytes[code];
            elements.add(new Encoded(element, 0, element.length));
            next = end;
        }
        return elements;
    }

    private boolean is(int narrowCode) {
        return (code() & ~WIDE) == narrowCode;
    }

    /** The position of a value's format code, after any descriptors. A descriptor cannot itself be described. */
    static int codeAt(byte[] bytes, int from, int limit) {
        int at = from;
        while (octet(bytes, at, limit) == 0) {
            at = descriptorEnd(bytes, at, limit);
        }
        return at;
    }

    private static int descriptorEnd(byte[] bytes, int at, int limit) {
        if (limit - at > 2 && bytes[at + 1] == SMALL_ULONG) {
            return at + 3;
        }
        return end(bytes, octet(bytes, at + 1, limit), at + 2, limit);
    }

    private static int octet(byte[] bytes, int at, int limit) {
        if (at >= limit) {
            throw cutShort();
        }
        return bytes[at] & 0xFF;
    }

    static int sizeWidth(int code) {
        return (code & WIDE) == 0 ? 1 : 4;
    }

    static long number(byte[] bytes, int at, int width, int limit) {
        if (width == 1) {
            return octet(bytes, at, limit);
        }
        if (width > limit - at) {
            throw cutShort();
        }
        long number = 0;
        for (int i = 0; i < width; i++) {
            number = number << 8 | (bytes[at + i] & 0xFF);
        }
        return number;
    }

    /** Where a value ends. The upper four bits of its format code give its width. */
    private static int end(byte[] bytes, int code, int at, int limit) {
        if (code < NULL_CODE) {
            throw new InvalidValueException("0x" + Integer.toHexString(code) + " is no AMQP type");
        }
        long end = code >= BINARY
                ? number(bytes, at, sizeWidth(code), limit) + at + sizeWidth(code)
                : at + (1L << ((code >> 4) - 4)) / 2;
        if (end > limit) {
            throw cutShort();
        }
        return (int) end;
    }

    static InvalidValueException cutShort() {
        return new InvalidValueException("an AMQP value is cut short");
    }

    private static Encoded sized(int narrowCode, byte[] content) {
        FieldWriter out = new FieldWriter();
        writeSize(out, narrowCode, content.length);
        return taken(out.bytes(content));
    }

    private static void writeSize(FieldWriter out, int narrowCode, int size) {
        if (size <= 0xFF) {
            out.octet(narrowCode).octet(size);
        } else {
            out.octet(narrowCode | WIDE).uint32(size);
        }
    }

    private static Encoded compound(int narrowCode, List<Encoded> elements) {
        int size = 1;
        for (Encoded element : elements) {
            size += element.to - element.from;
        }
        if (size > 0xFF) {
            return wide(narrowCode, elements);
        }
        FieldWriter out = new FieldWriter().octet(narrowCode).octet(size).octet(elements.size());
        elements.forEach(element -> element.writeTo(out));
        return taken(out);
    }

    private static Encoded wide(int narrowCode, List<Encoded> elements) {
        FieldWriter out = new FieldWriter().octet(narrowCode | WIDE);
        writeWide(out, elements);
        return taken(out);
    }

    private static void writeWide(FieldWriter out, List<Encoded> elements) {
        int size = out.beginLength();
        out.uint32(elements.size());
        elements.forEach(element -> element.writeTo(out));
        out.endLength(size);
    }

    private static Encoded taken(FieldWriter out) {
        return new Encoded(out.array(), 0, out.size());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Encoded value && Arrays.equals(bytes, from, to, value.bytes, value.from, value.to);
    }

    @Override
    public int hashCode() {
        return ByteBuffer.wrap(bytes, from, to - from).hashCode();
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes, from, to);
    }
}
