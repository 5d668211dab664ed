package mqsh.cli.format.body;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.format.jq.JsonValues;
import org.jspecify.annotations.Nullable;

/** One type of Protobuf message. */
final class ProtobufSchema implements SchemaFormat {
    private static final int MAX_VARINT_BYTES = 10;

    private final Descriptor type;
    private final Map<String, Descriptor> types;

    private ProtobufSchema(Descriptor type, Map<String, Descriptor> types) {
        this.type = type;
        this.types = types;
    }

    static SchemaFormat read(Path file, byte[] bytes, @Nullable String wanted) {
        List<FileDescriptor> roots = ProtoFiles.read(file, bytes);
        Map<String, Descriptor> types = new LinkedHashMap<>();
        Set<FileDescriptor> seen = new HashSet<>();
        roots.forEach(root -> collect(root, seen, types));
        if (wanted != null) {
            return new ProtobufSchema(SchemaFiles.choose(types, wanted), types);
        }
        List<Descriptor> outermost =
                roots.stream().flatMap(root -> root.getMessageTypes().stream()).toList();
        if (outermost.size() != 1) {
            throw SchemaFiles.chooseOne(
                    outermost.isEmpty() ? "it defines no message" : "it defines several messages", types.keySet());
        }
        return new ProtobufSchema(outermost.get(0), types);
    }

    private static void collect(FileDescriptor file, Set<FileDescriptor> seen, Map<String, Descriptor> into) {
        if (seen.add(file)) {
            file.getMessageTypes().forEach(message -> collect(message, into));
            file.getDependencies().forEach(imported -> collect(imported, seen, into));
        }
    }

    private static void collect(Descriptor message, Map<String, Descriptor> into) {
        if (!message.getOptions().getMapEntry()) {
            into.put(message.getFullName(), message);
            message.getNestedTypes().forEach(nested -> collect(nested, into));
        }
    }

    @Override
    public String name() {
        return "Protobuf " + type.getFullName();
    }

    @Override
    public String contentType() {
        return "application/x-protobuf";
    }

    @Override
    public Decoded decode(byte[] bytes) throws IOException {
        DynamicMessage message = parse(type, bytes);
        JsonNode json = new ProtobufToJson(types).message(message, 0);
        return new Decoded(json, changed -> {
            if (!new ProtobufFromJson(types).message(type, json).equals(message)) {
                throw new BodyException("it holds something that JSON cannot express, which would be lost");
            }
            return encode(changed);
        });
    }

    @Override
    public byte[] encode(JsonNode value) {
        return new ProtobufFromJson(types).message(type, value).toByteArray();
    }

    static DynamicMessage parse(Descriptor type, byte[] bytes) throws IOException {
        // Each two bytes can become a Java object, so a large body's values are counted before the library builds any.
        if (bytes.length > JsonValues.MAX_VALUES) {
            count(CodedInputStream.newInstance(bytes), type, 0, 0);
        }
        return DynamicMessage.parseFrom(type, bytes);
    }

    private static int count(CodedInputStream in, Descriptor type, int before, int depth) throws IOException {
        int values = before;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
            JsonValues.requireWithinLimits(++values, depth);
            if (field != null
                    && field.getType() == FieldDescriptor.Type.MESSAGE
                    && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
                int outer = in.pushLimit(in.readRawVarint32());
                values = count(in, field.getMessageType(), values, depth + 1);
                in.popLimit(outer);
            } else {
                int start = in.getTotalBytesRead();
                in.skipField(tag);
                values += field != null && field.isPackable() ? (in.getTotalBytesRead() - start) / MAX_VARINT_BYTES : 0;
                JsonValues.requireWithinLimits(values, depth);
            }
        }
        return values;
    }
}
