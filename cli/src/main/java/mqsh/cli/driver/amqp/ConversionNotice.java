package mqsh.cli.driver.amqp;

import java.time.Duration;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import org.jspecify.annotations.Nullable;

/**
 * Tells the user once that messages which are being saved or moved were published over AMQP 1.0. RabbitMQ converts those
 * for an AMQP 0-9-1 client and does not mark them, so this can go only by traces that AMQP 1.0 clients leave.
 */
final class ConversionNotice extends ForwardingSource {
    private final ReadRequest request;
    private boolean told;

    private ConversionNotice(Source source, ReadRequest request) {
        super(source);
        this.request = request;
    }

    static Source around(Source source, ReadRequest request) {
        return request.preserves() ? new ConversionNotice(source, request) : source;
    }

    @Override
    public @Nullable Delivery next(Duration wait) {
        Delivery delivery = source.next(wait);
        if (delivery != null && !told && seemsConverted(delivery.message().properties())) {
            told = true;
            request.notices()
                    .accept(
                            "messages in " + request.from()
                                    + " seem to have been published over AMQP 1.0. Over AMQP 0-9-1 the broker leaves out parts such as their subject. To keep those, use amqp1://");
        }
        return delivery;
    }

    private static boolean seemsConverted(MessageProperties properties) {
        return "amqp-1.0".equals(properties.text(Property.TYPE))
                || (properties.has(Property.HEADERS) && hasAnnotation(properties));
    }

    private static boolean hasAnnotation(MessageProperties properties) {
        try {
            return properties.headers().entries().keySet().stream().anyMatch(name -> name.startsWith("x-opt-"));
        } catch (InvalidValueException unreadable) {
            return false;
        }
    }
}
