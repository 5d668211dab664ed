package mqsh.cli.format.body;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * Links a .proto file or a descriptor set with what it imports. An import that cannot be found matters only if a field
 * needs it: most such files define options.
 */
final class ProtoFiles {
    private final Path root;
    private final Map<String, FileDescriptorProto> described = new LinkedHashMap<>();
    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<FileDescriptor> imported = new HashSet<>();
    private final Set<String> missing = new LinkedHashSet<>();

    private ProtoFiles(Path root) {
        this.root = root;
    }

    /** Reads and links the schema, and returns those of its files that no other imports. */
    static List<FileDescriptor> read(Path file, byte[] bytes) {
        ProtoFiles files = new ProtoFiles(file.toAbsolutePath().normalize());
        List<FileDescriptorProto> set = descriptorSet(bytes);
        if (set.isEmpty()) {
            return List.of(files.link(ProtoSource.parse(files.root, SchemaFiles.text(bytes))));
        }
        set.forEach(one -> files.described.put(one.getName(), one));
        List<FileDescriptor> all = new ArrayList<>(set.stream().map(files::link).toList());
        all.removeIf(files.imported::contains);
        return all;
    }

    /** Empty if the bytes are not a descriptor set. */
    private static List<FileDescriptorProto> descriptorSet(byte[] bytes) {
        try {
            List<FileDescriptorProto> files = FileDescriptorSet.parseFrom(bytes).getFileList();
            return files.stream().allMatch(FileDescriptorProto::hasName) ? files : List.of();
        } catch (InvalidProtocolBufferException text) {
            return List.of();
        }
    }

    private FileDescriptor link(FileDescriptorProto file) {
        String name = file.getName();
        FileDescriptor known = linked.get(name);
        if (known != null) {
            return known;
        }
        if (!begun.add(name)) {
            throw new UsageException(name + " imports itself");
        }
        FileDescriptorProto.Builder resolved = file.toBuilder()
                .clearDependency()
                .clearPublicDependency()
                .clearWeakDependency()
                .clearService()
                .clearExtension();
        // Otherwise proto2 would read bytes that are not UTF-8 as replacement characters.
        resolved.getOptionsBuilder().setJavaStringCheckUtf8(true);
        List<FileDescriptor> imports = new ArrayList<>();
        for (int i = 0; i < file.getDependencyCount(); i++) {
            FileDescriptor found = find(file.getDependency(i), name);
            if (found == null) {
                missing.add(file.getDependency(i));
                continue;
            }
            if (file.getPublicDependencyList().contains(i)) {
                resolved.addPublicDependency(imports.size());
            }
            resolved.addDependency(found.getName());
            imports.add(found);
        }
        imported.addAll(imports);
        try {
            FileDescriptor built = FileDescriptor.buildFrom(resolved.build(), imports.toArray(FileDescriptor[]::new));
            linked.put(name, built);
            return built;
        } catch (DescriptorValidationException | IllegalArgumentException e) {
            throw new UsageException(Causes.reason(e), e).and(aboutMissing());
        }
    }

    private String aboutMissing() {
        if (missing.isEmpty()) {
            return "";
        }
        return "The import " + String.join(", ", missing)
                + (described.isEmpty()
                        ? " is neither beside the file nor in a folder above it. Put it there, or give a descriptor set"
                        : " is not in the set. Make it with protoc --include_imports");
    }

    private @Nullable FileDescriptor find(String name, String importer) {
        FileDescriptorProto inSet = described.get(name);
        FileDescriptor builtIn = builtIn(name);
        if (builtIn != null && inSet != null) {
            imported.add(link(inSet));
        }
        if (builtIn != null || !described.isEmpty()) {
            return builtIn != null || inSet == null ? builtIn : link(inSet);
        }
        for (Path start : List.of(root, Path.of(importer))) {
            for (Path folder = start.getParent(); folder != null; folder = folder.getParent()) {
                Path file = folder.resolve(name).normalize();
                if (Files.isRegularFile(file) && !file.toString().equals(importer)) {
                    FileDescriptor known = linked.get(file.toString());
                    return known != null
                            ? known
                            : link(ProtoSource.parse(file, SchemaFiles.text(SchemaFiles.bytes(file))));
                }
            }
        }
        return null;
    }

    private static @Nullable FileDescriptor builtIn(String name) {
        return switch (name) {
            case "google/protobuf/any.proto" -> AnyProto.getDescriptor();
            case "google/protobuf/api.proto" -> ApiProto.getDescriptor();
            case "google/protobuf/descriptor.proto" -> DescriptorProtos.getDescriptor();
            case "google/protobuf/duration.proto" -> DurationProto.getDescriptor();
            case "google/protobuf/empty.proto" -> EmptyProto.getDescriptor();
            case "google/protobuf/field_mask.proto" -> FieldMaskProto.getDescriptor();
            case "google/protobuf/source_context.proto" -> SourceContextProto.getDescriptor();
            case "google/protobuf/struct.proto" -> StructProto.getDescriptor();
            case "google/protobuf/timestamp.proto" -> TimestampProto.getDescriptor();
            case "google/protobuf/type.proto" -> TypeProto.getDescriptor();
            case "google/protobuf/wrappers.proto" -> WrappersProto.getDescriptor();
            default -> null;
        };
    }
}
