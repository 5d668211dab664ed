package mqsh.cli.format.body;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** One Avro type, in the binary encoding: bare, as a single object, or after a schema registry's id. */
final class AvroSchema implements SchemaFormat {
    private static final String WHOLE_UNION = "union";
    private static final byte[] CONTAINER_FILE = {'O', 'b', 'j', 1};
    private static final byte[] SINGLE_OBJECT = {(byte) 0xC3, 1};
    private static final int REGISTRY_HEADER_BYTES = 5;

    private final Schema type;
    private final byte[] singleObjectHeader;

    private AvroSchema(Schema type) {
        this.type = type;
        this.singleObjectHeader = ByteBuffer.allocate(SINGLE_OBJECT.length + Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(SINGLE_OBJECT)
                .putLong(SchemaNormalization.parsingFingerprint64(type))
                .array();
    }

    static SchemaFormat parse(String text, @Nullable String wanted) {
        Schema.Parser parser = new Schema.Parser();
        Schema whole;
        try {
            // Many schemas in use have an invalid default. That is reported only when the default is needed.
            whole = parser.setValidateDefaults(false).parse(text);
        } catch (RuntimeException e) {
            String why = e.getCause() instanceof JsonProcessingException json ? Json.problem(json) : Causes.reason(e);
            throw new UsageException(
                    "it is not an Avro schema: " + why.lines().findFirst().orElse(""), e);
        }
        Map<String, Schema> types = new TreeMap<>(parser.getTypes());
        boolean isList =
                whole.isUnion() && whole.getTypes().stream().allMatch(one -> types.containsKey(one.getFullName()));
        if (isList) {
            types.putIfAbsent(WHOLE_UNION, whole);
        }
        if (wanted == null && isList && whole.getTypes().size() > 1) {
            throw SchemaFiles.chooseOne("it lists several types", types.keySet());
        }
        return new AvroSchema(
                wanted != null
                        ? SchemaFiles.choose(types, wanted)
                        : isList && !whole.getTypes().isEmpty()
                                ? whole.getTypes().get(0)
                                : whole);
    }

    @Override
    public String name() {
        return "Avro " + type.getFullName();
    }

    @Override
    public String contentType() {
        return "avro/binary";
    }

    @Override
    public Decoded decode(byte[] bytes) throws IOException {
        if (startsWith(bytes, singleObjectHeader)) {
            return decode(bytes, singleObjectHeader.length);
        }
        try {
            return decode(bytes, 0);
        } catch (IOException | BodyException notBare) {
            if (startsWith(bytes, CONTAINER_FILE) || startsWith(bytes, SINGLE_OBJECT)) {
                throw new BodyException(
                        startsWith(bytes, CONTAINER_FILE)
                                ? "it is a container file, not a single value. Read it with --decode"
                                : "its fingerprint is that of another schema");
            }
            if (bytes.length < REGISTRY_HEADER_BYTES || bytes[0] != 0 || bytes[1] != 0) {
                throw notBare;
            }
            return decode(bytes, REGISTRY_HEADER_BYTES);
        }
    }

    private Decoded decode(byte[] bytes, int headerBytes) throws IOException {
        AvroToJson reader = new AvroToJson(bytes, headerBytes);
        JsonNode json = reader.whole(type);
        return new Decoded(json, changed -> {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            out.write(bytes, 0, headerBytes);
            new AvroFromJson(out, reader.branches()).write(type, changed, json);
            return out.toByteArray();
        });
    }

    @Override
    public byte[] encode(JsonNode value) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new AvroFromJson(out, new IdentityHashMap<>()).write(type, value, MissingNode.getInstance());
        return out.toByteArray();
    }

    private static boolean startsWith(byte[] bytes, byte[] start) {
        return bytes.length >= start.length && Arrays.equals(bytes, 0, start.length, start, 0, start.length);
    }
}
