package mqsh.cli.driver.amqp1;

import java.time.Duration;
import mqsh.amqp1.Mapping;
import mqsh.amqp1.MessageOutline;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.Source;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Decodes text bodies that RabbitMQ delivers over AMQP 0-9-1 still wrapped in their AMQP 1.0 value section. */
final class DecodedBodySource extends ForwardingSource {
    DecodedBodySource(Source source) {
        super(source);
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = source.next(wait);
        return delivery == null ? null : delivery.with(plain(delivery.message()));
    }

    private static Message plain(Message message) {
        if (!Mapping.ENCODED_BODY.equals(message.properties().text(Property.TYPE))) {
            return message;
        }
        try {
            MessageOutline.Cut cut = MessageOutline.cut(message.body(), 0, message.body().length, true);
            return MessageOutline.parse(cut.outline()).hasEncodedBody()
                    ? message
                    : new Message(
                            message.exchange(),
                            message.routingKey(),
                            message.properties().without(Property.TYPE),
                            cut.body());
        } catch (InvalidValueException notSections) {
            return message;
        }
    }
}
