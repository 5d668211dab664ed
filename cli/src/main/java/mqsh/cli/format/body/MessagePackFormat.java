package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.format.body.Splicer.Span;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.ExtensionTypeHeader;
import org.msgpack.core.MessageFormat;
import org.msgpack.core.MessageInsufficientBufferException;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;

/** MessagePack. Binary values and extensions read as Base64, timestamps in ISO 8601, and every key as text. */
final class MessagePackFormat implements Format {
    private MessagePackFormat() {}

    static Format create() {
        return new MessagePackFormat();
    }

    @Override
    public String name() {
        return "MessagePack";
    }

    @Override
    public Decoded decode(byte[] bytes) throws IOException {
        try (MessageUnpacker in = MessagePack.newDefaultUnpacker(bytes)) {
            Span root = new Reader(in, bytes.length).span("", 0, 0);
            if (in.hasNext()) {
                throw new BodyException("more follows its first value");
            }
            return new Decoded(root.json(), changed -> new Writer(bytes, root).splice(changed));
        } catch (MessageInsufficientBufferException e) {
            throw new EOFException();
        }
    }

    private static final class Reader {
        private final MessageUnpacker in;
        private final int length;
        private int values;

        Reader(MessageUnpacker in, int length) {
            this.in = in;
            this.length = length;
        }

        Span span(String name, int lead, int depth) throws IOException {
            JsonValues.requireWithinLimits(++values, depth);
            int start = position();
            List<Span> parts = new ArrayList<>(0);
            MessageFormat format = in.getNextFormat();
            JsonNode json = switch (format.getValueType()) {
                case MAP -> map(parts, depth + 1);
                case ARRAY -> array(parts, depth + 1);
                case STRING -> BinaryValues.of(StrictText.utf8(payload(in.unpackRawStringHeader())));
                case BINARY -> BinaryValues.of(payload(in.unpackBinaryHeader()));
                case INTEGER -> BinaryValues.of(in.unpackBigInteger());
                case FLOAT ->
                    format == MessageFormat.FLOAT32
                            ? BinaryValues.of(in.unpackFloat())
                            : BinaryValues.of(in.unpackDouble());
                case BOOLEAN -> BooleanNode.valueOf(in.unpackBoolean());
                case EXTENSION -> extension(in.unpackExtensionTypeHeader());
                case NIL -> {
                    in.unpackNil();
                    yield NullNode.getInstance();
                }
            };
            return new Span(name, json, lead, start, position(), parts);
        }

        private JsonNode map(List<Span> parts, int depth) throws IOException {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            for (int left = in.unpackMapHeader(); left > 0; left--) {
                Span key = span("", 0, depth);
                if (key.json().isObject()) {
                    throw new BodyException("a key is a map");
                }
                String name = key.json().isTextual() ? key.json().textValue() : JsonValues.write(key.json());
                Span value = span(name, key.start(), depth);
                parts.add(value);
                object.set(name, value.json());
            }
            return object;
        }

        private JsonNode array(List<Span> parts, int depth) throws IOException {
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            for (int left = in.unpackArrayHeader(); left > 0; left--) {
                Span element = span("", position(), depth);
                parts.add(element);
                array.add(element.json());
            }
            return array;
        }

        private JsonNode extension(ExtensionTypeHeader header) throws IOException {
            return header.isTimestampType()
                    ? BinaryValues.of(in.unpackTimestamp(header).toString())
                    : BinaryValues.of(payload(header.getLength()));
        }

        /** The library would allocate whatever size the body claims. */
        private byte[] payload(int size) throws IOException {
            if (size > length - position()) {
                throw new EOFException();
            }
            return in.readPayload(size);
        }

        private int position() {
            return (int) in.getTotalReadBytes();
        }
    }

    private static final class Writer extends Splicer {
        private final MessagePacker packer = MessagePack.newDefaultPacker(out);

        Writer(byte[] old, Span root) {
            super(old, root);
        }

        @Override
        void open(JsonNode container, @Nullable Span was) throws IOException {
            (container.isObject() ? packer.packMapHeader(container.size()) : packer.packArrayHeader(container.size()))
                    .flush();
        }

        @Override
        void lead(@Nullable String name, @Nullable Span sibling) throws IOException {
            if (name != null) {
                boolean numbered = sibling != null && formatAt(sibling.lead()).getValueType() == ValueType.INTEGER;
                scalar(BinaryValues.key(name, numbered), null);
            }
        }

        @Override
        void scalar(JsonNode value, @Nullable Span was) throws IOException {
            MessageFormat before = was == null ? MessageFormat.NIL : formatAt(was.start());
            ValueType type = before.getValueType();
            if (value.isNull()) {
                packer.packNil();
            } else if (value.isBoolean()) {
                packer.packBoolean(value.booleanValue());
            } else if (before == MessageFormat.FLOAT32
                    && BinaryValues.isFloating(value)
                    && BinaryValues.fitsFloat(value)) {
                packer.packFloat(Float.parseFloat(value.asText()));
            } else if (type == ValueType.FLOAT
                    ? BinaryValues.isFloating(value)
                    : value.isNumber() && !BinaryValues.isInteger(value)) {
                packer.packDouble(BinaryValues.asDouble(value));
            } else if (value.isNumber()) {
                packer.packBigInteger(BinaryValues.whole(
                        value, Long.SIZE, BinaryValues.decimal(value).signum() < 0));
            } else if (was != null && type == ValueType.EXTENSION) {
                extension(value, was);
            } else {
                byte[] bytes = type == ValueType.BINARY ? BinaryValues.bytes(value) : BinaryValues.utf8(value);
                (type == ValueType.BINARY
                                ? packer.packBinaryHeader(bytes.length)
                                : packer.packRawStringHeader(bytes.length))
                        .writePayload(bytes);
            }
            packer.flush();
        }

        private void extension(JsonNode value, Span was) throws IOException {
            try (MessageUnpacker in = MessagePack.newDefaultUnpacker(old, was.start(), was.end() - was.start())) {
                ExtensionTypeHeader header = in.unpackExtensionTypeHeader();
                if (header.isTimestampType()) {
                    packer.packTimestamp(BinaryValues.instant(value));
                } else {
                    byte[] bytes = BinaryValues.bytes(value);
                    packer.packExtensionTypeHeader(header.getType(), bytes.length)
                            .writePayload(bytes);
                }
            }
        }

        private MessageFormat formatAt(int position) {
            return MessageFormat.valueOf(old[position]);
        }
    }
}
