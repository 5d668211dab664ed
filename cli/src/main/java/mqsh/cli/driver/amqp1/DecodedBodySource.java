package mqsh.cli.driver.amqp1;

import java.time.Duration;
import mqsh.amqp1.BodilessSections;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.Source;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/** Live traffic that came by AMQP 0-9-1, where RabbitMQ leaves a body that was sent as a text value in its encoding. */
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
            BodilessSections.Cut cut = BodilessSections.cut(message.body(), 0, message.body().length, true);
            return BodilessSections.parse(cut.outline()).hasEncodedBody()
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
