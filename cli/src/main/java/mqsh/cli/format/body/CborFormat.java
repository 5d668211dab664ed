package mqsh.cli.format.body;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.cbor.CBORConstants;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.CBORParser;
import com.fasterxml.jackson.dataformat.cbor.CBORSimpleValue;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.format.body.Splicer.Span;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;

/** CBOR. Byte strings read as Base64, a tagged value as the value alone, and every key as text. */
final class CborFormat implements Format {
    private static final CBORFactory FACTORY = CBORFactory.builder()
            .enable(CBORParser.Feature.DECODE_USING_STANDARD_NEGATIVE_BIGINT_ENCODING)
            .enable(CBORParser.Feature.READ_SIMPLE_VALUE_AS_EMBEDDED_OBJECT)
            .enable(CBORGenerator.Feature.ENCODE_USING_STANDARD_NEGATIVE_BIGINT_ENCODING)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final int TAG_SHARED_REFERENCE = 29;
    private static final int MAJOR_SHIFT = 5;

    private CborFormat() {}

    static Format create() {
        return new CborFormat();
    }

    @Override
    public String name() {
        return "CBOR";
    }

    @Override
    public Decoded decode(byte[] bytes) throws IOException {
        try (CBORParser in = FACTORY.createParser(bytes)) {
            if (in.nextToken() == null) {
                throw new EOFException();
            }
            Reader reader = new Reader(in, bytes);
            Span root = reader.span("", 0, 0, 0);
            if (root.end() != bytes.length) {
                throw new BodyException("more follows its first value");
            }
            return new Decoded(root.json(), changed -> {
                if (reader.numbersStrings) {
                    throw new BodyException("it refers to its strings by their position, which a change would shift");
                }
                return new Writer(bytes, root).splice(changed);
            });
        }
    }

    private static int majorOf(int first) {
        return (first & 0xFF) >> MAJOR_SHIFT;
    }

    private static final class Reader {
        private final CBORParser in;
        private final byte[] bytes;
        private int values;
        private boolean numbersStrings;

        Reader(CBORParser in, byte[] bytes) {
            this.bytes = bytes;
            this.in = in;
        }

        /** Reads the value at the current token, with its position in the bytes. */
        Span span(String name, int lead, int start, int depth) throws IOException {
            JsonValues.requireWithinLimits(++values, depth);
            if (in.getCurrentTags().contains(TAG_SHARED_REFERENCE)) {
                throw new BodyException("it has shared values (tag 29), which JSON cannot show");
            }
            numbersStrings |= in.getCurrentTags().contains(CBORConstants.TAG_ID_STRINGREF_NAMESPACE);
            List<Span> parts = new ArrayList<>(0);
            JsonNode json = in.currentToken().isStructStart() ? container(parts, depth + 1) : scalar();
            return new Span(name, json, lead, start, position(), parts);
        }

        private JsonNode container(List<Span> parts, int depth) throws IOException {
            ObjectNode object = in.hasToken(JsonToken.START_OBJECT) ? JsonNodeFactory.instance.objectNode() : null;
            ArrayNode array = JsonNodeFactory.instance.arrayNode();
            for (int lead = position(); !in.nextToken().isStructEnd(); lead = position()) {
                Span part;
                if (object == null) {
                    part = span("", lead, lead, depth);
                    array.add(part.json());
                } else {
                    int start = position();
                    String name = key(lead, start);
                    in.nextToken();
                    part = span(name, lead, start, depth);
                    object.set(name, part.json());
                }
                parts.add(part);
            }
            return object == null ? array : object;
        }

        /** Parses integer and binary keys separately, because the library cuts them to a long or reads them as text. */
        private String key(int lead, int start) throws IOException {
            if (majorOf(bytes[lead]) > CBORConstants.MAJOR_TYPE_BYTES) {
                return in.currentName();
            }
            try (CBORParser key = FACTORY.createParser(bytes, lead, start - lead)) {
                key.nextToken();
                return new Reader(key, bytes).scalar().asText();
            }
        }

        private JsonNode scalar() throws IOException {
            return switch (in.currentToken()) {
                case VALUE_STRING -> BinaryValues.of(in.getText());
                case VALUE_NUMBER_INT -> BinaryValues.of(in.getBigIntegerValue());
                case VALUE_NUMBER_FLOAT ->
                    switch (in.getNumberType()) {
                        case FLOAT -> BinaryValues.of(in.getFloatValue());
                        case DOUBLE -> BinaryValues.of(in.getDoubleValue());
                        default -> BinaryValues.of(in.getDecimalValue());
                    };
                case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(in.getBooleanValue());
                case VALUE_EMBEDDED_OBJECT ->
                    in.getEmbeddedObject() instanceof CBORSimpleValue simple
                            ? BinaryValues.of(simple.getValue())
                            : BinaryValues.of(in.getBinaryValue());
                default -> NullNode.getInstance();
            };
        }

        private int position() {
            return (int) in.currentLocation().getByteOffset();
        }
    }

    private static final class Writer extends Splicer {
        Writer(byte[] old, Span root) {
            super(old, root);
        }

        @Override
        void open(JsonNode container, @Nullable Span was) throws IOException {
            if (was != null) {
                copy(was.start(), afterTags(was));
            }
            head(
                    container.isObject() ? CBORConstants.MAJOR_TYPE_OBJECT : CBORConstants.MAJOR_TYPE_ARRAY,
                    BigInteger.valueOf(container.size()));
        }

        @Override
        void lead(@Nullable String name, @Nullable Span sibling) throws IOException {
            if (name != null) {
                boolean numbered = sibling != null && majorAt(sibling.lead()) <= CBORConstants.MAJOR_TYPE_INT_NEG;
                scalar(BinaryValues.key(name, numbered), null);
            }
        }

        @Override
        void scalar(JsonNode value, @Nullable Span was) throws IOException {
            int first = was == null ? 0 : old[afterTags(was)];
            int major = majorOf(first);
            boolean sameKind = was != null && was.json().getNodeType() == value.getNodeType();
            boolean wasFloat = first >= CBORConstants.BYTE_FLOAT16 && first <= CBORConstants.BYTE_FLOAT64;
            // The tags of big and decimal numbers say how the number is written, and the library writes them anew.
            boolean wasComposed = value.isNumber() && !wasFloat && major > CBORConstants.MAJOR_TYPE_INT_NEG;
            if (was != null && sameKind && !wasComposed) {
                copy(was.start(), afterTags(was));
            }
            try (CBORGenerator generator = FACTORY.createGenerator(out)) {
                if (value.isNull()) {
                    generator.writeNull();
                } else if (value.isBoolean()) {
                    generator.writeBoolean(value.booleanValue());
                } else if (wasFloat && BinaryValues.isFloating(value)) {
                    if (first != CBORConstants.BYTE_FLOAT64 && BinaryValues.fitsFloat(value)) {
                        generator.writeNumber(Float.parseFloat(value.asText()));
                    } else {
                        generator.writeNumber(BinaryValues.asDouble(value));
                    }
                } else if (value.isTextual() && sameKind && major == CBORConstants.MAJOR_TYPE_BYTES) {
                    generator.writeBinary(BinaryValues.bytes(value));
                } else if (value.isTextual()) {
                    byte[] text = BinaryValues.utf8(value);
                    generator.writeUTF8String(text, 0, text.length);
                } else if (sameKind && major == CBORConstants.MAJOR_TYPE_ARRAY) {
                    generator.writeNumber(BinaryValues.decimal(value));
                } else if (BinaryValues.isInteger(value)) {
                    integer(BinaryValues.decimal(value).toBigInteger(), generator);
                } else {
                    generator.writeNumber(BinaryValues.asDouble(value));
                }
            }
        }

        private void integer(BigInteger number, CBORGenerator generator) throws IOException {
            if (number.bitLength() > Long.SIZE) {
                generator.writeNumber(number);
            } else if (number.signum() < 0) {
                head(CBORConstants.MAJOR_TYPE_INT_NEG, number.not());
            } else {
                head(CBORConstants.MAJOR_TYPE_INT_POS, number);
            }
        }

        /**
         * Writes an item's head. The library cannot write one alone, so this writes an unsigned number, which has the
         * same form, and sets the type.
         */
        private void head(int major, BigInteger argument) throws IOException {
            ByteArrayOutputStream number = new ByteArrayOutputStream();
            try (CBORGenerator generator = FACTORY.createGenerator(number)) {
                generator.writeNumberUnsigned(argument.longValue());
            }
            byte[] head = number.toByteArray();
            head[0] |= (byte) (major << MAJOR_SHIFT);
            out.writeBytes(head);
        }

        private int afterTags(Span span) {
            int position = span.start();
            while (majorAt(position) == CBORConstants.MAJOR_TYPE_TAG) {
                int size = (old[position] & 0x1F) - CBORConstants.SUFFIX_UINT8_ELEMENTS;
                position += 1 + (size < 0 ? 0 : 1 << size);
            }
            return position;
        }

        private int majorAt(int position) {
            return majorOf(old[position]);
        }
    }
}
