package mqsh.amqp;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mqsh.model.ByteWindow;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Cuts a byte stream into frames. Input may be split anywhere, and a frame stays until it is consumed. */
public final class AmqpFrameDecoder extends ByteWindow {
    private static final byte[] PROTOCOL_HEADER = AmqpFrames.protocolHeader();

    private final AmqpFrame frame = new AmqpFrame();

    /** Whether what has arrived so far could be the start of the protocol header. */
    public boolean mayBeProtocolHeader() {
        int length = Math.min(end - start, PROTOCOL_HEADER.length);
        return Arrays.equals(bytes, start, start + length, PROTOCOL_HEADER, 0, length);
    }

    /** Whether a protocol header of any version comes next. */
    public boolean startsWithProtocolName() {
        return end - start >= 4 && Arrays.equals(bytes, start, start + 4, PROTOCOL_HEADER, 0, 4);
    }

    /** Whether the header of AMQP 1.0, or of its SASL layer, has begun. */
    public boolean beginsAmqp1() {
        return startsWithProtocolName()
                && ((end - start > 4 && bytes[start + 4] == 3)
                        || (end - start > 5 && bytes[start + 4] == 0 && bytes[start + 5] == 1));
    }

    public ByteBuffer takeAll() {
        ByteBuffer all = ByteBuffer.wrap(bytes, start, end - start);
        start = end;
        return all;
    }

    /** Consumes the protocol header. Returns false if it has not fully arrived. */
    public boolean consumeProtocolHeader() {
        boolean whole = end - start >= PROTOCOL_HEADER.length;
        start += whole ? PROTOCOL_HEADER.length : 0;
        return whole;
    }

    /** The next whole frame, or null. A size above {@code frameMax} is refused without waiting for the payload. */
    public @Nullable AmqpFrame peek(int frameMax) {
        if (end - start < AmqpFrames.PREFIX_BYTES) {
            return null;
        }
        int size = AmqpFrame.int32(bytes, start + 3);
        if (size < 0 || size > frameMax) {
            throw new InvalidValueException(
                    "frame of " + Integer.toUnsignedString(size) + " bytes is larger than frame_max " + frameMax);
        }
        if (end - start < size + AmqpFrames.OVERHEAD_BYTES) {
            return null;
        }
        if (bytes[start + AmqpFrames.PREFIX_BYTES + size] != (byte) AmqpFrames.END) {
            throw new InvalidValueException("invalid frame end marker");
        }
        frame.type = bytes[start];
        frame.channel = AmqpFrame.int32(bytes, start) >>> 8 & 0xFFFF;
        if (frame.bytes != bytes) {
            frame.bytes = bytes;
        }
        frame.start = start + AmqpFrames.PREFIX_BYTES;
        frame.size = size;
        return frame;
    }

    public void consume() {
        start += frame.size + AmqpFrames.OVERHEAD_BYTES;
    }

    /**
     * A fast path for repeated frames. If the input continues with {@code known}, a payload of this size and a frame
     * end, consumes all three and returns the payload; else returns null. The caller must know that these bytes form
     * valid frames.
     */
    public byte @Nullable [] consumeAfter(byte[] known, int payloadBytes) {
        int from = start + known.length;
        if (payloadBytes >= end - from
                || bytes[from + payloadBytes] != (byte) AmqpFrames.END
                || !Arrays.equals(bytes, start, from, known, 0, known.length)) {
            return null;
        }
        start = from + payloadBytes + 1;
        return Arrays.copyOfRange(bytes, from, from + payloadBytes);
    }
}
