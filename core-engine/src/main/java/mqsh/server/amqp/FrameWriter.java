package mqsh.server.amqp;

import java.util.function.Consumer;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.broker.error.BrokerException;
import mqsh.model.FieldWriter;
import mqsh.model.Message;
import mqsh.model.Utf8;
import mqsh.server.amqp1.SectionsOverAmqp091;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** Writes the frames of one channel. */
final class FrameWriter {
    final int channel;

    /** Whether the client sends and takes the sections of AMQP 1.0 messages. */
    final boolean carriesSections;

    private final Outgoing outgoing;
    private final int maxBodyFrameBytes;

    FrameWriter(Outgoing outgoing, int channel, int frameMax, boolean carriesSections) {
        this.carriesSections = carriesSections;
        this.outgoing = outgoing;
        this.channel = channel;
        this.maxBodyFrameBytes = frameMax - AmqpFrames.OVERHEAD_BYTES;
    }

    void send(Method method) {
        send(method, none -> {});
    }

    void send(Method method, Consumer<FieldWriter> arguments) {
        FieldWriter out = outgoing.buffer();
        int start = AmqpFrames.begin(out, AmqpFrames.METHOD, channel);
        arguments.accept(out.uint32(method.ids()));
        AmqpFrames.end(out, start);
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

    boolean mayAddSections(Message message) {
        return carriesSections && message.properties().hasProtocolFields();
    }

    void sendContent(Message message) {
        FieldWriter out = outgoing.buffer();
        byte[] body = message.body();
        byte[] properties = mayAddSections(message)
                ? SectionsOverAmqp091.delivered(message)
                : message.properties().encoded();
        AmqpFrames.writeHeader(out, channel, body.length, properties);
        for (int from = 0; from < body.length; from += maxBodyFrameBytes) {
            int to = Math.min(body.length, from + maxBodyFrameBytes);
            out.octet(AmqpFrames.BODY).uint16(channel).uint32(to - from);
            outgoing.body(body, from, to);
            out.octet(AmqpFrames.END);
        }
    }

    void sendHeartbeat() {
        FieldWriter out = outgoing.buffer();
        AmqpFrames.end(out, AmqpFrames.begin(out, AmqpFrames.HEARTBEAT, channel));
    }
}
