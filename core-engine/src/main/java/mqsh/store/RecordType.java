package mqsh.store;

import mqsh.model.InvalidValueException;

/** The first byte of a record's payload. The codes are part of the stored format and never change. */
enum RecordType {
    DEFINED(1),
    UNDEFINED(2),
    MESSAGE(3),
    SETTLED(4),
    DELIVERED(5),
    FAILED(6),
    TRIMMED(7),
    RUNNING(8),
    SUSPENDED(9),
    STREAM_BLOCK(10),
    STREAM_TRIMMED(11);

    private static final RecordType[] ALL = values();

    final int code;

    RecordType(int code) {
        this.code = code;
    }

    static RecordType of(int code) {
        for (RecordType type : ALL) {
            if (type.code == code) {
                return type;
            }
        }
        throw new InvalidValueException("unknown record type " + code);
    }
}
