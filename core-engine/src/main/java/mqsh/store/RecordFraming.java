package mqsh.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import mqsh.model.FieldWriter;

/**
 * The layout of a segment file.
 *
 * <pre>
 * file    "MQSHJRNL" | version u32 | record...
 * record  payload length u32 | payload CRC u32 | header CRC u32 | payload
 * </pre>
 *
 * The header CRC also covers the segment's number and the record's offset. So a length can be trusted before its
 * payload is read, and a record inside a message body is never taken for a real one.
 */
final class RecordFraming {
    static final int VERSION = 1;
    static final byte[] MAGIC = "MQSHJRNL".getBytes(US_ASCII);
    static final int FILE_HEADER_BYTES = 12;
    static final int HEADER_BYTES = 12;

    private final CRC32C crc = new CRC32C();
    private final ByteBuffer covered = ByteBuffer.allocate(20);

    static void writeFileHeader(FieldWriter out) {
        out.bytes(MAGIC).uint32(VERSION);
    }

    /** Fills in the header of the record that lies in {@code bytes} from {@code start} to {@code end}. */
    void seal(byte[] bytes, int start, int end, long segment, int offset) {
        int length = end - start - HEADER_BYTES;
        ByteBuffer.wrap(bytes, start, HEADER_BYTES)
                .putInt(length)
                .putInt(checksum(bytes, start + HEADER_BYTES, length))
                .putInt(headerChecksum(bytes, start, segment, offset));
    }

    /** The size of the whole record that starts here, or -1 if no intact header does. */
    int recordSize(byte[] bytes, int start, long segment, int offset) {
        if (bytes.length - start < HEADER_BYTES) {
            return -1;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int size = HEADER_BYTES + in.getInt(start);
        return size > HEADER_BYTES && in.getInt(start + 8) == headerChecksum(bytes, start, segment, offset) ? size : -1;
    }

    boolean payloadIsIntact(byte[] bytes, int start, int size) {
        return size > 0
                && size <= bytes.length - start
                && ByteBuffer.wrap(bytes).getInt(start + 4)
                        == checksum(bytes, start + HEADER_BYTES, size - HEADER_BYTES);
    }

    private int headerChecksum(byte[] bytes, int start, long segment, int offset) {
        covered.clear().put(bytes, start, 8).putLong(segment).putInt(offset);
        return checksum(covered.array(), 0, covered.capacity());
    }

    private int checksum(byte[] bytes, int start, int length) {
        crc.reset();
        crc.update(bytes, start, length);
        return (int) crc.getValue();
    }
}
