package mqsh.server.amqp;

import java.util.Arrays;
import mqsh.broker.BrokerException;
import mqsh.broker.Client;
import mqsh.broker.Limits;
import mqsh.broker.ReplyCode;
import mqsh.model.AmqpFrames;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** Opens and closes the channels of a connection, and hands each its frames. Errors of the connection pass through. */
final class Channels {
    private final Client client;
    private final Outgoing outgoing;
    private final Handshake agreed;
    private final Limits limits;
    private @Nullable AmqpChannel[] byNumber = new AmqpChannel[2];
    private @Nullable Method lastMethod;

    Channels(Client client, Outgoing outgoing, Handshake agreed, Limits limits) {
        this.client = client;
        this.outgoing = outgoing;
        this.agreed = agreed;
        this.limits = limits;
    }

    /** The method to blame for an error in the last frame. */
    @Nullable
    Method lastMethod() {
        return lastMethod;
    }

    long heldBytes() {
        long bytes = 0;
        for (AmqpChannel channel : byNumber) {
            bytes += channel == null ? 0 : channel.heldBytes();
        }
        return bytes;
    }

    void handle(Frame frame) {
        AmqpChannel channel = frame.channel < byNumber.length ? byNumber[frame.channel] : null;
        Method method = frame.type == AmqpFrames.METHOD ? frame.method() : null;
        lastMethod = method != null ? method : Method.BASIC_PUBLISH;
        if (channel == null) {
            open(frame.channel, method);
        } else if (method == Method.CHANNEL_CLOSE) {
            channel.close();
            channel.out.send(Method.CHANNEL_CLOSE_OK);
            // If both sides closed at once, the client's close-ok is still to come.
            byNumber[frame.channel] = channel.isRefusing() ? channel : null;
        } else if (channel.isRefusing()) {
            byNumber[frame.channel] = method == Method.CHANNEL_CLOSE_OK ? null : channel;
        } else {
            try {
                channel.handle(frame, method);
            } catch (BrokerException refusal) {
                if (refusal.code().closesConnection()) {
                    throw refusal;
                }
                channel.refuse(refusal, lastMethod);
            }
        }
    }

    private void open(int number, @Nullable Method method) {
        if (method == Method.CHANNEL_CLOSE_OK) {
            return;
        }
        if (method != Method.CHANNEL_OPEN) {
            throw ReplyCode.CHANNEL_ERROR.because("expected 'channel.open'");
        }
        if (number > agreed.channelMax) {
            throw ReplyCode.NOT_ALLOWED.because(
                    "channel " + number + " is above the negotiated channel_max (" + agreed.channelMax + ")");
        }
        if (number >= byNumber.length) {
            byNumber = Arrays.copyOf(byNumber, number * 2);
        }
        FrameWriter out = new FrameWriter(outgoing, number, agreed.frameMax);
        SessionFrames events = new SessionFrames(out, outgoing, agreed.clientCan("consumer_cancel_notify"));
        byNumber[number] = new AmqpChannel(client.openSession(number, events), out, limits);
        out.send(Method.CHANNEL_OPEN_OK, ok -> ok.uint32(0));
    }
}
