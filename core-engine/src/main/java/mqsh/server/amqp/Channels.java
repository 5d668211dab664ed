package mqsh.server.amqp;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrameDecoder;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.amqp1.SectionFields;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.Client;
import mqsh.model.FieldReader;
import mqsh.model.InvalidValueException;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.schedule.LongWork;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/**
 * Opens and closes the channels of a connection, and passes each its frames. Connection errors are thrown to the
 * caller.
 */
final class Channels {
    private final Client client;
    private final AmqpFrameDecoder input;
    private final Outgoing outgoing;
    private final Handshake agreed;
    private final BrokerLimits limits;
    private final LongWork longWork;
    private final Map<Integer, AmqpChannel> byNumber = new HashMap<>();
    private @Nullable AmqpChannel lastUsed;
    private @Nullable Method lastMethod;

    Channels(Client client, AmqpFrameDecoder input, Outgoing outgoing, Handshake agreed, BrokerLimits limits) {
        this.input = input;
        this.client = client;
        this.outgoing = outgoing;
        this.agreed = agreed;
        this.limits = limits;
        this.longWork = client.vhost().services.scheduler.longWork();
    }

    /** The method that a close reports as the cause of an error in the last frame. */
    @Nullable
    Method lastMethod() {
        return lastMethod;
    }

    long heldBytes() {
        long bytes = 0;
        for (AmqpChannel channel : byNumber.values()) {
            bytes += channel.heldBytes();
        }
        return bytes;
    }

    /**
     * Whether a basic.get must wait for large bodies to be sent. False for a malformed frame, which fails when it is
     * handled.
     */
    boolean isGetHeldUp(AmqpFrame frame) {
        try {
            FieldReader in = frame.arguments();
            in.uint16();
            MessageQueue queue = client.vhost().queues().find(QueueNames.name(in));
            return queue instanceof WorkQueue work && work.isHeadHeldUp();
        } catch (InvalidValueException malformed) {
            return false;
        }
    }

    void handle(AmqpFrame frame) {
        if (lastUsed == null || lastUsed.out.channel != frame.channel) {
            lastUsed = byNumber.get(frame.channel);
        }
        AmqpChannel channel = lastUsed;
        Method method = frame.type == AmqpFrames.METHOD ? frame.method() : null;
        Method blamed = method != null ? method : Method.BASIC_PUBLISH;
        // Compared first, because storing a reference costs a write barrier on every frame.
        if (lastMethod != blamed) {
            lastMethod = blamed;
        }
        if (channel == null) {
            open(frame.channel, method);
        } else if (method == Method.CHANNEL_CLOSE) {
            long mark = longWork.mark();
            channel.close();
            longWork.afterAllSince(mark, () -> channel.out.send(Method.CHANNEL_CLOSE_OK));
            // If both sides closed at once, the client's close-ok is still to come.
            if (!channel.isRefusing()) {
                remove(frame.channel);
            }
        } else if (channel.isRefusing()) {
            if (method == Method.CHANNEL_CLOSE_OK) {
                remove(frame.channel);
            }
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

    private void remove(int number) {
        byNumber.remove(number);
        lastUsed = null;
    }

    private void open(int number, @Nullable Method method) {
        if (method == Method.CHANNEL_CLOSE_OK) {
            return;
        }
        if (method != Method.CHANNEL_OPEN) {
            throw ReplyCode.CHANNEL_ERROR.because("expected 'channel.open'");
        }
        if (byNumber.size() >= agreed.channelMax) {
            throw ReplyCode.NOT_ALLOWED.because("number of channels opened (" + byNumber.size()
                    + ") has reached the negotiated channel_max (" + agreed.channelMax + ")");
        }
        FrameWriter out =
                new FrameWriter(outgoing, number, agreed.frameMax, agreed.clientCan(SectionFields.CAPABILITY));
        SessionFrames events = new SessionFrames(
                out,
                new DeliveryWriter(outgoing, out),
                outgoing,
                agreed.clientCan("consumer_cancel_notify"),
                why -> requireNonNull(byNumber.get(number)).refuse(why, null));
        byNumber.put(number, new AmqpChannel(client.openSession(number, events), input, out, limits));
        out.send(Method.CHANNEL_OPEN_OK, ok -> ok.uint32(0));
    }
}
