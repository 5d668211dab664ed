package mqsh.amqp1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mqsh.model.ByteWindow;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/**
 * One connection's frames, in both directions. Input may be split anywhere.
 *
 * <pre>
 * size u32 | data offset u8, in words | type u8 | channel u16 | performative | payload
 * </pre>
 */
public final class Frames extends ByteWindow {
    public static final int MAX_FRAME_BYTES = 131_072;
    public static final int MIN_FRAME_BYTES = 512;
    public static final int SASL = 3;
    public static final int PLAIN = 0;

    static final int PREFIX_BYTES = 8;

    private static final int MAX_LOGIN_FRAME_BYTES = 16 << 10;

    private final Amqp1Frame frame = new Amqp1Frame();
    private Codec codec = Codec.forLogin();
    private boolean loggingIn = true;

    /** The protocol header that starts the layer {@link #SASL} or {@link #PLAIN}. */
    public static byte[] header(int layer) {
        return new byte[] {'A', 'M', 'Q', 'P', (byte) layer, 1, 0, 0};
    }

    /** The eight bytes of a header, or null until they have arrived. */
    public byte @Nullable [] takeHeader() {
        if (end - start < PREFIX_BYTES) {
            return null;
        }
        start += PREFIX_BYTES;
        return Arrays.copyOfRange(bytes, start - PREFIX_BYTES, start);
    }

    public void endLogin() {
        loggingIn = false;
        codec = Codec.forFrames();
    }

    /** The next complete frame, or null. A size over the limit is refused at once, before the frame has arrived. */
    public @Nullable Amqp1Frame peek() {
        if (end - start < PREFIX_BYTES) {
            return null;
        }
        long size = Encoded.number(bytes, start, 4, end);
        int offset = 4 * (bytes[start + 4] & 0xFF);
        int limit = loggingIn ? MAX_LOGIN_FRAME_BYTES : MAX_FRAME_BYTES;
        if (size > limit) {
            throw new InvalidValueException(
                    "frame size (" + size + " bytes) > maximum frame size (" + limit + " bytes)");
        }
        if (offset < PREFIX_BYTES || offset > size || bytes[start + 5] != (loggingIn ? 1 : 0)) {
            throw new InvalidValueException("a frame's header is malformed");
        }
        if (end - start < size) {
            return null;
        }
        frame.channel = (int) Encoded.number(bytes, start + 6, 2, end);
        frame.bytes = bytes;
        frame.from = start + offset;
        frame.to = start + (int) size;
        frame.payloadFrom = frame.from == frame.to ? frame.to : Encoded.at(bytes, frame.from, frame.to).to;
        frame.performative =
                frame.from == frame.to ? null : codec.read(Codec.wrap(bytes, frame.from, frame.payloadFrom));
        return frame;
    }

    public void consume() {
        start = frame.to;
    }

    /** A null performative makes a heartbeat. */
    public void write(FieldWriter out, int channel, @Nullable Object performative) {
        end(out, begin(out, channel, performative), 0);
    }

    /** Returns where the frame starts. */
    int begin(FieldWriter out, int channel, @Nullable Object performative) {
        int at = out.size();
        out.uint32(0).octet(2).octet(loggingIn ? 1 : 0).uint16(channel);
        if (performative != null) {
            codec.write(performative, out);
        }
        return at;
    }

    /** Fills in the frame's size. Call it after the performative, and before the payload is written. */
    static void end(FieldWriter out, int at, int payloadBytes) {
        ByteBuffer.wrap(out.array()).putInt(at, out.size() - at + payloadBytes);
    }
}
