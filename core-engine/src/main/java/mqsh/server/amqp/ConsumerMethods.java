package mqsh.server.amqp;

import mqsh.amqp.Flags;
import mqsh.amqp.Method;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.ConsumeRequest;
import mqsh.broker.session.SessionConsumers;
import mqsh.broker.session.Settlement;
import mqsh.model.FieldReader;

/** The methods of the basic class, other than publish. */
record ConsumerMethods(SessionConsumers consumers, FrameWriter out, QueueNames names) {

    void handle(Method method, FieldReader in) {
        switch (method) {
            case BASIC_ACK -> consumers.settle(in.int64(), Flags.read(in).at(0), Settlement.ACKNOWLEDGE);
            case BASIC_REJECT ->
                consumers.settle(
                        in.int64(),
                        false,
                        Flags.read(in).at(0) ? Settlement.REQUEUE_AS_FAILED : Settlement.REJECT_AS_FAILED);
            case BASIC_NACK -> {
                long tag = in.int64();
                Flags flags = Flags.read(in);
                consumers.settle(tag, flags.at(0), flags.at(1) ? Settlement.REQUEUE : Settlement.REJECT);
            }
            case BASIC_QOS -> setPrefetch(in);
            case BASIC_CONSUME -> consume(in);
            case BASIC_CANCEL -> {
                String tag = in.shortString();
                consumers.cancel(tag);
                answer(Flags.read(in).at(0), Method.BASIC_CANCEL_OK, tag);
            }
            // Some clients answer a cancel notification, although it asks for no answer.
            case BASIC_CANCEL_OK -> consumers.cancel(in.shortString());
            case BASIC_GET -> get(in);
            case BASIC_RECOVER, BASIC_RECOVER_ASYNC -> {
                if (!Flags.read(in).at(0)) {
                    throw ReplyCode.NOT_IMPLEMENTED.because("requeue=false");
                }
                consumers.recover();
                if (method == Method.BASIC_RECOVER) {
                    out.send(Method.BASIC_RECOVER_OK);
                }
            }
            default -> throw AmqpChannel.unexpected(method);
        }
    }

    private void setPrefetch(FieldReader in) {
        long bytes = in.uint32();
        if (bytes != 0) {
            throw ReplyCode.NOT_IMPLEMENTED.because("prefetch_size!=0 (" + bytes + ")");
        }
        consumers.setPrefetch(in.uint16(), Flags.read(in).at(0));
        out.send(Method.BASIC_QOS_OK);
    }

    private void consume(FieldReader in) {
        in.uint16();
        String queue = names.queue(in);
        String askedTag = in.shortString();
        Flags flags = Flags.read(in);
        String tag = consumers.consume(new ConsumeRequest(queue, askedTag, flags.at(1), flags.at(2), in.table()));
        answer(flags.at(3), Method.BASIC_CONSUME_OK, tag);
    }

    private void get(FieldReader in) {
        in.uint16();
        SessionConsumers.Fetched fetched =
                consumers.get(names.queue(in), Flags.read(in).at(0));
        if (fetched == null) {
            out.send(Method.BASIC_GET_EMPTY, empty -> empty.shortString(""));
            return;
        }
        out.send(
                Method.BASIC_GET_OK,
                ok -> ok.int64(fetched.deliveryTag())
                        .octet(fetched.redelivered() ? 1 : 0)
                        .shortString(fetched.message().exchange())
                        .shortString(fetched.message().routingKey())
                        .uint32(fetched.remaining()));
        out.sendContent(fetched.message());
    }

    private void answer(boolean noWait, Method ok, String consumerTag) {
        if (!noWait) {
            out.send(ok, arguments -> arguments.shortString(consumerTag));
        }
    }
}
