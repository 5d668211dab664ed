package mqsh.server.amqp;

import mqsh.amqp.AmqpFrame;
import mqsh.amqp.Flags;
import mqsh.broker.error.ReplyCode;
import mqsh.model.FieldReader;

/** A decoded basic.publish, and the payload that it came from. */
final class PublishMethod {
    final byte[] payload;
    final String exchange;
    final String routingKey;
    final boolean mandatory;

    /** The exchange is interned, as the router's names are, so that each look-up compares references. */
    PublishMethod(AmqpFrame frame, String likelyExchange) {
        FieldReader in = frame.arguments();
        in.uint16();
        String named = in.shortString();
        this.exchange = named.equals(likelyExchange) ? likelyExchange : named.intern();
        this.routingKey = in.shortString();
        Flags flags = Flags.read(in);
        if (flags.at(1)) {
            throw ReplyCode.NOT_IMPLEMENTED.because("immediate=true");
        }
        this.mandatory = flags.at(0);
        this.payload = frame.copyFrom(0);
    }
}
