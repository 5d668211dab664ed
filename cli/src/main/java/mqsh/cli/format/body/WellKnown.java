package mqsh.cli.format.body;

import com.google.protobuf.Descriptors.Descriptor;

/** Protobuf's own messages that have another form in JSON than an object of their fields. */
enum WellKnown {
    TIMESTAMP,
    DURATION,
    /** Stands for its only field. */
    WRAPPER,
    VALUE,
    ANY,
    NONE;

    static WellKnown of(Descriptor type) {
        if (!type.getFile().getPackage().equals("google.protobuf")) {
            return NONE;
        }
        return switch (type.getName()) {
            case "Timestamp" -> TIMESTAMP;
            case "Duration" -> DURATION;
            case "Value" -> VALUE;
            case "Any" -> ANY;
            case "Struct", "ListValue" -> WRAPPER;
            default -> type.getName().endsWith("Value") && type.getFields().size() == 1 ? WRAPPER : NONE;
        };
    }
}
