package mqsh.amqp1;

import java.nio.ByteBuffer;

/** A message's bytes on the wire. The body is a separate array, so that it can be shared and need not be copied. */
@SuppressWarnings("ArrayRecordComponent") // Nobody compares or changes them.
public record Payload(byte[] head, byte[] body, byte[] tail) {
    static final byte[] NOTHING = new byte[0];

    public static Payload of(byte[] whole) {
        return new Payload(whole, NOTHING, NOTHING);
    }

    public int size() {
        return head.length + body.length + tail.length;
    }

    public byte[] toBytes() {
        return ByteBuffer.allocate(size()).put(head).put(body).put(tail).array();
    }
}
