package mqsh.server.amqp;

import java.util.function.Consumer;
import mqsh.broker.BrokerException;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** Writes the frames of one channel. */
final class FrameWriter {
    private final Outgoing outgoing;
    private final int channel;
    private final int maxBodyFrameBytes;

    FrameWriter(Outgoing outgoing, int channel, int frameMax) {
        this.outgoing = outgoing;
        this.channel = channel;
        this.maxBodyFrameBytes = frameMax - Frame.OVERHEAD_BYTES;
    }

    void send(Method method) {
        send(method, none -> {});
    }

    void send(Method method, Consumer<FieldWriter> arguments) {
        FieldWriter out = outgoing.buffer();
        int start = begin(out, Frame.METHOD);
        arguments.accept(out.uint32(method.ids()));
        end(out, start);
    }

    /** A connection.close or a channel.close. */
    void sendClose(Method close, BrokerException why, @Nullable Method cause) {
        send(
                close,
                out -> out.uint16(why.code().number())
                        .shortString(shortened(why.replyText()))
                        .uint32(cause == null ? 0 : cause.ids()));
    }

    /** As much of the text as a short string holds. */
    static String shortened(String text) {
        int length = Math.min(text.length(), FieldWriter.MAX_SHORT_STRING_BYTES);
        while (!Utf8.fitsShortString(text.substring(0, length))) {
            length--;
        }
        return text.substring(0, length);
    }

    void sendContent(Message message) {
        FieldWriter out = outgoing.buffer();
        byte[] properties = message.properties().encoded();
        byte[] body = message.body();
        out.octet(Frame.HEADER)
                .uint16(channel)
                .uint32(IncomingMessage.PROPERTIES_OFFSET + (long) properties.length)
                .uint32(Method.BASIC_CLASS << 16)
                .int64(body.length)
                .bytes(properties)
                .octet(Frame.END);
        for (int from = 0; from < body.length; from += maxBodyFrameBytes) {
            int size = Math.min(maxBodyFrameBytes, body.length - from);
            out.octet(Frame.BODY)
                    .uint16(channel)
                    .uint32(size)
                    .bytes(body, from, from + size)
                    .octet(Frame.END);
        }
    }

    void sendHeartbeat() {
        FieldWriter out = outgoing.buffer();
        end(out, begin(out, Frame.HEARTBEAT));
    }

    private int begin(FieldWriter out, int type) {
        return out.octet(type).uint16(channel).beginLength();
    }

    private static void end(FieldWriter out, int start) {
        out.endLength(start).octet(Frame.END);
    }
}
