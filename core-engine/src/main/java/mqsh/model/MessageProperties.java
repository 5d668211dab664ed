package mqsh.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A message's properties and headers, kept as the bytes of an AMQP content header (the flags, then the values) and
 * decoded on demand. Changing one property leaves the bytes of the others as they were.
 *
 * <p>What another protocol says of a message and AMQP 0-9-1 cannot is kept beside those bytes, as that protocol's
 * {@link #protocolFields own fields}. No client of AMQP 0-9-1 sees them, except mqsh itself.
 */
@PublicApi
public final class MessageProperties {
    private static final byte[] NO_FIELDS = new byte[0];

    public static final MessageProperties NONE = decode(new byte[2]);

    private static final int PERSISTENT_MODE = 2;

    private final byte[] encoded;
    private final boolean persistent;

    /** Empty, or an encoded table of tables, by protocol. */
    private final byte[] protocolFields;

    /** With {@code stored}, the protocol fields may follow the last property. */
    private MessageProperties(byte[] bytes, boolean checksHeaders, boolean stored, byte[] protocolFields) {
        FieldReader in = new FieldReader(bytes);
        int flags = in.uint16();
        int deliveryMode = 0;
        for (int i = 0; i < Property.ALL.size(); i++) {
            Property property = Property.ALL.get(i);
            if ((flags & property.flag) == 0) {
                continue;
            }
            switch (property) {
                case DELIVERY_MODE -> deliveryMode = in.octet();
                case HEADERS -> in.skipValue(checksHeaders ? FieldType.TABLE : FieldType.BYTES);
                default -> skip(in, property);
            }
        }
        int end = in.position();
        if (stored && in.remaining() > 0) {
            in.skipValue(FieldType.BYTES);
        }
        if (in.remaining() > 0) {
            throw new InvalidValueException("bytes follow the last message property");
        }
        this.encoded = end == bytes.length ? bytes : Arrays.copyOf(bytes, end);
        this.protocolFields = end == bytes.length ? protocolFields : Arrays.copyOfRange(bytes, end, bytes.length);
        this.persistent = deliveryMode == PERSISTENT_MODE;
    }

    private MessageProperties(byte[] encoded, boolean persistent, byte[] protocolFields) {
        this.encoded = encoded;
        this.persistent = persistent;
        this.protocolFields = protocolFields;
    }

    /** Validates the bytes and keeps the array, which the caller must not change afterwards. */
    public static MessageProperties decode(byte[] encoded) {
        return new MessageProperties(encoded, true, false, NO_FIELDS);
    }

    /** The reverse of {@link #stored}. */
    public static MessageProperties decodeStored(byte[] stored) {
        return new MessageProperties(stored, true, true, NO_FIELDS);
    }

    /** As {@link #decodeStored}, for a message that a broker has accepted. Malformed headers throw only when read. */
    public static MessageProperties decodeLeniently(byte[] stored) {
        return new MessageProperties(stored, false, true, NO_FIELDS);
    }

    /** From a table with the names of {@link Property#label()}; other names are ignored. */
    public static MessageProperties fromTable(FieldTable table) {
        return of(property -> table.get(property.label()));
    }

    /** From each property's value, or null where it is not set. */
    public static MessageProperties of(Function<Property, @Nullable FieldValue> values) {
        FieldWriter out = new FieldWriter().uint16(0);
        int flags = 0;
        for (int i = 0; i < Property.ALL.size(); i++) {
            Property property = Property.ALL.get(i);
            FieldValue value = values.apply(property);
            if (value != null) {
                flags |= property.flag;
                write(out, property, value);
            }
        }
        byte[] encoded = out.toBytes();
        encoded[0] = (byte) (flags >> 8);
        encoded[1] = (byte) flags;
        return decode(encoded);
    }

    public FieldTable toTable() {
        FieldTable.Builder table = FieldTable.builder();
        Property.ALL.forEach(property -> table.put(property.label(), get(property)));
        return table.build();
    }

    /** The wire form, which the caller must not change. */
    public byte[] encoded() {
        return encoded;
    }

    /** The wire form, and then the protocols' own fields as a table, if there are any. */
    public byte[] stored() {
        return protocolFields.length == 0
                ? encoded
                : new FieldWriter().bytes(encoded).bytes(protocolFields).toBytes();
    }

    public int storedBytes() {
        return encoded.length + protocolFields.length;
    }

    public boolean hasProtocolFields() {
        return protocolFields.length > 0;
    }

    /** A table for each protocol that has fields of its own here, such as {@code mqtt}. */
    public FieldTable protocolFields() {
        return protocolFields.length == 0 ? FieldTable.EMPTY : new FieldReader(protocolFields).table();
    }

    public FieldTable protocolFields(String protocol) {
        return protocolFields().table(protocol);
    }

    /** A copy with these in place of the fields of all protocols. */
    public MessageProperties withProtocolFields(FieldTable all) {
        byte[] fields = all.isEmpty() ? NO_FIELDS : new FieldWriter().table(all).toBytes();
        if (fields.length > 0) {
            // Throws if the fields nest too deep to be read back.
            new FieldReader(fields).skipValue(FieldType.TABLE);
        }
        return new MessageProperties(encoded, false, false, fields);
    }

    /** An empty table removes that protocol's fields. */
    public MessageProperties withProtocolFields(String protocol, FieldTable fields) {
        return withProtocolFields(protocolFields().with(protocol, fields.isEmpty() ? null : fields));
    }

    /**
     * A copy whose protocol fields are just these bytes, under the protocol's name. It is cheap enough to call for each
     * message.
     */
    public MessageProperties withProtocolBytes(String protocol, byte[] bytes) {
        FieldWriter out = new FieldWriter();
        int table = out.beginLength();
        out.shortString(protocol).octet(FieldType.BYTES.octet()).longBytes(bytes);
        return new MessageProperties(encoded, persistent, out.endLength(table).toBytes());
    }

    public byte @Nullable [] protocolBytes(String protocol) {
        return protocolFields.length > 0
                        && new FieldReader(protocolFields).find(protocol) instanceof FieldValue.Binary own
                ? own.bytes()
                : null;
    }

    public boolean has(Property property) {
        return (flags() & property.flag) != 0;
    }

    public @Nullable FieldValue get(Property property) {
        if (!has(property)) {
            return null;
        }
        FieldReader in = readerAt(property);
        return switch (property.type()) {
            case TABLE -> in.table();
            case UBYTE -> new FieldValue.Integral(FieldType.UBYTE, in.octet());
            case TIMESTAMP -> new FieldValue.Timestamp(in.int64());
            default -> FieldValue.ofString(in.bytes(in.octet()));
        };
    }

    /** The property if it is set and is valid UTF-8 text, else null. */
    public @Nullable String text(Property property) {
        return get(property) instanceof FieldValue.Text text ? text.value() : null;
    }

    public FieldTable headers() {
        return get(Property.HEADERS) instanceof FieldTable table ? table : FieldTable.EMPTY;
    }

    public @Nullable FieldValue header(String name) {
        return has(Property.HEADERS) ? readerAt(Property.HEADERS).find(name) : null;
    }

    /** The routing keys in a {@code CC} or {@code BCC} header. */
    public List<String> keysIn(String header) {
        return header(header) instanceof FieldValue.Array keys ? keys.texts() : List.of();
    }

    public boolean persistent() {
        return persistent;
    }

    /** The priority, or 0 if there is none. */
    public int priority() {
        return has(Property.PRIORITY) ? readerAt(Property.PRIORITY).octet() : 0;
    }

    public MessageProperties withPersistent(boolean persistent) {
        return with(Property.DELIVERY_MODE, FieldValue.of(persistent ? PERSISTENT_MODE : 1));
    }

    /** A copy with the header set, or removed if the value is null. The other headers keep their bytes. */
    public MessageProperties withHeader(String name, @Nullable FieldValue value) {
        FieldReader in = readerAt(Property.HEADERS);
        FieldWriter out =
                new FieldWriter().uint16(flags() | Property.HEADERS.flag).bytes(encoded, 2, in.position());
        long length = has(Property.HEADERS) ? in.uint32() : 0;
        long end = in.position() + length;
        int table = out.beginLength();
        byte[] wanted = name.getBytes(UTF_8);
        FieldValue unwritten = value;
        while (in.position() < end) {
            int start = in.position();
            boolean other = !Arrays.equals(in.bytes(in.octet()), wanted);
            in.passValue();
            if (other) {
                out.bytes(encoded, start, in.position());
            } else if (unwritten != null) {
                out.shortBytes(wanted).value(unwritten);
                unwritten = null;
            }
        }
        if (unwritten != null) {
            out.shortBytes(wanted).value(unwritten);
        }
        if (value instanceof FieldTable || value instanceof FieldValue.Array) {
            // Throws if the value nests too deep. The other headers were checked when they were decoded.
            new FieldReader(new FieldWriter()
                            .table(FieldTable.EMPTY.with(name, value))
                            .toBytes())
                    .skipValue(FieldType.TABLE);
        }
        out.endLength(table).bytes(encoded, in.position(), encoded.length);
        return new MessageProperties(out.toBytes(), false, false, protocolFields);
    }

    public MessageProperties without(Property property) {
        return has(property) ? with(property, null) : this;
    }

    /** A copy with the property set, or removed if the value is null. Integers of any width are accepted. */
    public MessageProperties with(Property property, @Nullable FieldValue value) {
        FieldReader in = readerAt(property);
        FieldWriter out = new FieldWriter()
                .uint16(value == null ? flags() & ~property.flag : flags() | property.flag)
                .bytes(encoded, 2, in.position());
        if (has(property)) {
            skip(in, property);
        }
        if (value != null) {
            write(out, property, value);
        }
        out.bytes(encoded, in.position(), encoded.length);
        return new MessageProperties(out.toBytes(), true, false, protocolFields);
    }

    private static void write(FieldWriter out, Property property, FieldValue value) {
        FieldType type = property.type();
        if (type == FieldType.STRING && value instanceof FieldValue.Text text) {
            out.shortBytes(text.bytes());
        } else if (type == FieldType.STRING && value instanceof FieldValue.Binary binary) {
            out.shortBytes(binary.bytes());
        } else if (type == FieldType.TABLE && value instanceof FieldTable table) {
            out.table(table);
        } else if (type == FieldType.UBYTE && value instanceof FieldValue.Integral n && n.value() >>> 8 == 0) {
            out.octet((int) n.value());
        } else if (type == FieldType.TIMESTAMP && value instanceof FieldValue.Timestamp time) {
            out.int64(time.epochSeconds());
        } else if (type == FieldType.TIMESTAMP && value instanceof FieldValue.Integral seconds) {
            out.int64(seconds.value());
        } else {
            String wanted = type == FieldType.UBYTE ? "number from 0 to 255" : type.label();
            throw new InvalidValueException(
                    "the property " + property.label() + " must be a " + wanted + ", not '" + value + "'");
        }
    }

    private int flags() {
        return (encoded[0] & 0xFF) << 8 | (encoded[1] & 0xFF);
    }

    private FieldReader readerAt(Property wanted) {
        FieldReader in = new FieldReader(encoded);
        int flags = in.uint16();
        for (int i = 0; Property.ALL.get(i) != wanted; i++) {
            if ((flags & Property.ALL.get(i).flag) != 0) {
                skip(in, Property.ALL.get(i));
            }
        }
        return in;
    }

    private static void skip(FieldReader in, Property property) {
        in.skip(
                switch (property.type()) {
                    case TABLE -> in.uint32();
                    case UBYTE -> 1;
                    case TIMESTAMP -> 8;
                    default -> in.octet();
                });
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof MessageProperties properties
                && Arrays.equals(encoded, properties.encoded)
                && Arrays.equals(protocolFields, properties.protocolFields);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(encoded);
    }

    @Override
    public String toString() {
        return toTable().toString();
    }
}
