package mqsh.server.amqp;

import java.util.function.Consumer;
import mqsh.amqp.Method;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.SessionListener;
import mqsh.model.Message;
import mqsh.server.net.Outgoing;
import org.jspecify.annotations.Nullable;

/** The frames that the broker sends on a channel without being asked. */
record SessionFrames(
        FrameWriter out,
        DeliveryWriter deliveries,
        Outgoing outgoing,
        boolean wantsCancelNotice,
        Consumer<BrokerException> closeChannel)
        implements SessionListener {

    @Override
    public boolean hasRoom() {
        return outgoing.hasRoom();
    }

    @Override
    public void deliver(String consumerTag, long deliveryTag, boolean redelivered, Message message) {
        deliveries.write(consumerTag, deliveryTag, redelivered, message);
    }

    @Override
    public void cancelled(String consumerTag) {
        if (wantsCancelNotice) {
            out.send(
                    Method.BASIC_CANCEL,
                    cancel -> cancel.shortString(consumerTag).octet(1));
        }
    }

    @Override
    public boolean timedOut(@Nullable String consumerTag, BrokerException why) {
        if (consumerTag != null && wantsCancelNotice) {
            cancelled(consumerTag);
        } else {
            closeChannel.accept(why);
        }
        return true;
    }

    @Override
    public void returned(Message message) {
        out.send(
                Method.BASIC_RETURN,
                returned -> returned.uint16(ReplyCode.NO_ROUTE.number())
                        .shortString(ReplyCode.NO_ROUTE.name())
                        .shortString(message.exchange())
                        .shortString(message.routingKey()));
        out.sendContent(message);
    }

    @Override
    public void confirmed(long first, long last, boolean accepted) {
        out.send(
                accepted ? Method.BASIC_ACK : Method.BASIC_NACK,
                confirm -> confirm.int64(last).octet(first < last ? 1 : 0));
    }
}
