package mqsh.cli.driver.tls;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** One value of ASN.1's DER: a tag, a length, and content. Damage shows as a RuntimeException. */
final class Der {
    static final int INTEGER = 0x02;
    static final int OCTETS = 0x04;
    static final int SEQUENCE = 0x30;

    private static final int LONG_LENGTH = 0x80;

    final int tag;
    final byte[] content;

    Der(int tag, byte[] content) {
        this.tag = tag;
        this.content = content;
    }

    static Der parse(byte[] bytes) {
        return next(ByteBuffer.wrap(bytes));
    }

    static Der sequence(Der... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (Der part : parts) {
            content.writeBytes(part.encoded());
        }
        return new Der(SEQUENCE, content.toByteArray());
    }

    private static Der next(ByteBuffer in) {
        int tag = in.get() & 0xFF;
        int length = in.get() & 0xFF;
        if (length >= LONG_LENGTH) {
            length = new BigInteger(1, take(in, length - LONG_LENGTH)).intValueExact();
        }
        return new Der(tag, take(in, length));
    }

    private static byte[] take(ByteBuffer in, int count) {
        byte[] bytes = new byte[Objects.checkIndex(count, in.remaining() + 1)];
        in.get(bytes);
        return bytes;
    }

    List<Der> parts() {
        List<Der> parts = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(content); in.hasRemaining(); ) {
            parts.add(next(in));
        }
        return parts;
    }

    Der part(int index) {
        return parts().get(index);
    }

    /** Of an algorithm's identifier, in hexadecimal. */
    String oid() {
        return HexFormat.of().formatHex(part(0).content);
    }

    byte[] encoded() {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = 1;
        if (content.length >= LONG_LENGTH) {
            lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(content.length) / Byte.SIZE;
            out.write(LONG_LENGTH + lengthBytes);
        }
        for (int i = lengthBytes - 1; i >= 0; i--) {
            out.write(content.length >> (i * Byte.SIZE));
        }
        out.writeBytes(content);
        return out.toByteArray();
    }
}
