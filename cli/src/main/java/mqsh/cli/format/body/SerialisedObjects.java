package mqsh.cli.format.body;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.ObjectStreamConstants;
import java.lang.constant.ClassDesc;
import org.jspecify.annotations.Nullable;

/** Names a serialised Java or Python object from its first bytes. No class is loaded, and nothing is run. */
public final class SerialisedObjects {
    private static final int JAVA_MAGIC_AND_VERSION = 0xACED_0005;

    private SerialisedObjects() {}

    /** A description for the user, or null if the body is neither a Java nor a Python object. */
    static @Nullable String describe(byte[] bytes, DeclaredEncoding declared) {
        String name = javaClass(bytes);
        if (name != null) {
            return "serialised " + name;
        }
        return declared.syntax().equals("python-serialize") ? "Python pickle" : null;
    }

    /**
     * The class of the outermost object, or null. The grammar is in the Java Object Serialization Specification, 6.4.
     */
    public static @Nullable String javaClass(byte[] bytes) {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        try {
            if (bytes.length < Integer.BYTES || in.readInt() != JAVA_MAGIC_AND_VERSION) {
                return null;
            }
            return switch (in.readByte()) {
                case ObjectStreamConstants.TC_STRING, ObjectStreamConstants.TC_LONGSTRING -> "java.lang.String";
                case ObjectStreamConstants.TC_CLASS -> "java.lang.Class";
                case ObjectStreamConstants.TC_OBJECT, ObjectStreamConstants.TC_ARRAY, ObjectStreamConstants.TC_ENUM ->
                    described(in);
                default -> null;
            };
        } catch (IOException cutShort) {
            return null;
        }
    }

    private static @Nullable String described(DataInputStream in) throws IOException {
        return switch (in.readByte()) {
            case ObjectStreamConstants.TC_CLASSDESC -> asInSource(in.readUTF());
            case ObjectStreamConstants.TC_PROXYCLASSDESC -> in.readInt() > 0 ? in.readUTF() : null;
            default -> null;
        };
    }

    private static String asInSource(String name) {
        try {
            ClassDesc type = ClassDesc.ofDescriptor(name.replace('.', '/'));
            int dimensions = name.lastIndexOf('[') + 1;
            return name.endsWith(";")
                    ? name.substring(dimensions + 1, name.length() - 1) + "[]".repeat(dimensions)
                    : type.isArray() ? type.displayName() : name;
        } catch (IllegalArgumentException | IndexOutOfBoundsException noArray) {
            return name;
        }
    }
}
