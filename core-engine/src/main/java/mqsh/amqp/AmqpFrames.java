package mqsh.amqp;

import mqsh.model.FieldWriter;
import mqsh.model.Message;

/**
 * Writes AMQP's frames.
 *
 * <pre>type u8 | channel u16 | payload size u32 | payload | 0xCE</pre>
 */
public final class AmqpFrames {
    public static final int METHOD = 1;
    public static final int HEADER = 2;
    public static final int BODY = 3;
    public static final int HEARTBEAT = 8;
    public static final int END = 0xCE;
    public static final int PREFIX_BYTES = 7;
    public static final int OVERHEAD_BYTES = 8;
    public static final int BASIC_CLASS = 60;

    /** In a header frame, after the class id, the weight and the body size. */
    public static final int PROPERTIES_OFFSET = 12;

    private AmqpFrames() {}

    /** What a client sends first, and what a server answers to anything else. */
    public static byte[] protocolHeader() {
        return new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1};
    }

    /** Returns what {@link #end} needs, once the payload is written. */
    public static int begin(FieldWriter out, int type, int channel) {
        return out.octet(type).uint16(channel).beginLength();
    }

    public static void end(FieldWriter out, int start) {
        out.endLength(start).octet(END);
    }

    public static void write(FieldWriter out, int type, int channel, byte[] payload, int from, int to) {
        out.octet(type)
                .uint16(channel)
                .uint32(to - from)
                .bytes(payload, from, to)
                .octet(END);
    }

    /** The header frame, and a body frame for the whole body up to its payload. */
    public static void writeUpToBody(FieldWriter out, int channel, Message message) {
        writeHeader(out, channel, message.body().length, message.properties().encoded());
        out.octet(BODY).uint16(channel).uint32(message.body().length);
    }

    public static void writeHeader(FieldWriter out, int channel, int bodyBytes, byte[] properties) {
        int start = begin(out, HEADER, channel);
        out.uint32(BASIC_CLASS << 16).int64(bodyBytes).bytes(properties);
        end(out, start);
    }
}
