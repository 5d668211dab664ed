package mqsh.cli.format.body;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FeatureSet;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.TextFormat;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.Causes;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * Turns a .proto file into a descriptor as protoc would, as far as messages need it. The Wire library parses the file,
 * and Protobuf resolves its names.
 */
final class ProtoSource {
    private static final Pattern MAP = Pattern.compile("map\\s*<\\s*(\\S+?)\\s*,\\s*(\\S+?)\\s*>");
    private static final Pattern SCALAR = Pattern.compile("double|float|bool|string|bytes|([us]?int|s?fixed)(32|64)");

    private static final Pattern EDITION = Pattern.compile("(?m)^[ \\t]*edition\\s*=\\s*[\"'](2023|2024)[\"']");

    private final boolean proto3;

    private ProtoSource(boolean proto3) {
        this.proto3 = proto3;
    }

    /** The description is named after the file's whole path. */
    static FileDescriptorProto parse(Path file, String text) {
        // Wire does not support editions, so they are parsed as proto3, whose grammar is nearly the same.
        Matcher edition = EDITION.matcher(text);
        String year = edition.find() ? edition.group(1) : null;
        ProtoFileElement parsed;
        try {
            parsed = ProtoParser.Companion.parse(
                    Location.Companion.get(String.valueOf(file.getFileName())),
                    edition.replaceFirst("syntax = \"proto3\""));
        } catch (RuntimeException e) {
            throw new UsageException(Causes.reason(e), e)
                    .and("A schema is a .proto file, a descriptor set or an .avsc file");
        }
        ProtoSource source = new ProtoSource(parsed.getSyntax() == Syntax.PROTO_3);
        FileDescriptorProto.Builder description = FileDescriptorProto.newBuilder()
                .setName(file.toString())
                .setPackage(requireNonNullElse(parsed.getPackageName(), ""))
                .setSyntax(source.proto3 ? "proto3" : "proto2")
                .addAllDependency(parsed.getImports())
                .addAllDependency(parsed.getWeakImports());
        if (year != null) {
            description.setSyntax("editions").setEdition(Edition.valueOf("EDITION_" + year));
        }
        features(parsed.getOptions(), () -> description.getOptionsBuilder().getFeaturesBuilder());
        for (String name : parsed.getPublicImports()) {
            description.addPublicDependency(description.getDependencyCount()).addDependency(name);
        }
        source.types(parsed.getTypes(), description::addMessageType, description::addEnumType);
        return description.build();
    }

    private void types(
            List<TypeElement> types, Consumer<DescriptorProto> messages, Consumer<EnumDescriptorProto> enums) {
        for (TypeElement type : types) {
            if (type instanceof MessageElement message) {
                messages.accept(message(message));
            } else if (type instanceof EnumElement constants) {
                EnumDescriptorProto.Builder described =
                        EnumDescriptorProto.newBuilder().setName(type.getName());
                constants
                        .getConstants()
                        .forEach(one -> described
                                .addValueBuilder()
                                .setName(one.getName())
                                .setNumber(one.getTag()));
                features(type.getOptions(), () -> described.getOptionsBuilder().getFeaturesBuilder());
                enums.accept(described.build());
            }
        }
    }

    private DescriptorProto message(MessageElement source) {
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(source.getName());
        types(source.getNestedTypes(), message::addNestedType, message::addEnumType);
        source.getFields().forEach(field -> field(message, field));
        source.getGroups().forEach(group -> group(message, group));
        for (OneOfElement choice : source.getOneOfs()) {
            int index = message.getOneofDeclCount();
            message.addOneofDeclBuilder().setName(choice.getName());
            choice.getFields().forEach(field -> field(message, field).setOneofIndex(index));
            choice.getGroups().forEach(group -> group(message, group).setOneofIndex(index));
        }
        // An optional field of proto3 is alone in a oneof, and those come last.
        for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
            if (field.getProto3Optional()) {
                field.setOneofIndex(message.getOneofDeclCount());
                message.addOneofDeclBuilder().setName("_" + field.getName());
            }
        }
        return message.build();
    }

    private FieldDescriptorProto.Builder field(DescriptorProto.Builder message, FieldElement source) {
        Matcher map = MAP.matcher(source.getType());
        if (map.matches()) {
            DescriptorProto.Builder entry = message.addNestedTypeBuilder().setName(source.getName() + "_Entry");
            entry.getOptionsBuilder().setMapEntry(true);
            add(entry, "key", 1, null, map.group(1));
            add(entry, "value", 2, null, map.group(2));
        }
        FieldDescriptorProto.Builder field = map.matches()
                ? add(message, source.getName(), source.getTag(), Field.Label.REPEATED, source.getName() + "_Entry")
                : add(message, source.getName(), source.getTag(), source.getLabel(), source.getType());
        if (proto3 && source.getLabel() == Field.Label.OPTIONAL) {
            field.setProto3Optional(true);
        }
        if (source.getJsonName() != null) {
            field.setJsonName(source.getJsonName());
        }
        for (OptionElement option : source.getOptions()) {
            if (option.getName().equals("packed")) {
                field.getOptionsBuilder().setPacked(option.getValue().toString().equals("true"));
            }
        }
        features(source.getOptions(), () -> field.getOptionsBuilder().getFeaturesBuilder());
        return field;
    }

    /** Copies an edition's feature options, which choose between proto2's and proto3's behaviour. */
    private static void features(List<OptionElement> options, Supplier<FeatureSet.Builder> into) {
        for (OptionElement option : options) {
            String name = option.getName();
            try {
                if (name.matches("features\\.\\w+")) {
                    TextFormat.merge(name.substring(name.indexOf('.') + 1) + ": " + option.getValue(), into.get());
                } else if (name.equals("features")) {
                    throw new UsageException("write each feature as features.NAME = VALUE, or give a descriptor set");
                }
            } catch (TextFormat.ParseException e) {
                throw new UsageException("the option " + name + " cannot be " + option.getValue(), e);
            }
        }
    }

    private FieldDescriptorProto.Builder group(DescriptorProto.Builder message, GroupElement source) {
        DescriptorProto.Builder type = message.addNestedTypeBuilder().setName(source.getName());
        source.getFields().forEach(field -> field(type, field));
        return add(
                        message,
                        source.getName().toLowerCase(Locale.ROOT),
                        source.getTag(),
                        source.getLabel(),
                        source.getName())
                .setType(FieldDescriptorProto.Type.TYPE_GROUP);
    }

    private static FieldDescriptorProto.Builder add(
            DescriptorProto.Builder message, String name, int number, Field.@Nullable Label label, String type) {
        FieldDescriptorProto.Builder field =
                message.addFieldBuilder().setName(name).setNumber(number);
        field.setLabel(
                label == Field.Label.REPEATED || label == Field.Label.REQUIRED
                        ? FieldDescriptorProto.Label.valueOf("LABEL_" + label.name())
                        : FieldDescriptorProto.Label.LABEL_OPTIONAL);
        return SCALAR.matcher(type).matches()
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }
}
