package mqsh.cli.driver.amqp;

import mqsh.amqp1.Mapping;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.ForwardingSource;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.LossyReadException;
import mqsh.model.InvalidValueException;
import mqsh.model.MessageProperties;
import mqsh.model.Property;

/**
 * Guards messages that were published over AMQP 1.0 from being saved or moved without the parts that RabbitMQ leaves out
 * for AMQP 0-9-1. RabbitMQ does not mark such a message, so this can go only by traces that AMQP 1.0 clients leave.
 */
final class ConversionGuard extends ForwardingSource {
    private static final String INSTEAD = "To keep them, move or dump the queue over amqp1://";

    private final ReadRequest request;
    private boolean told;
    private boolean toldOfRepublishing;

    ConversionGuard(Source source, ReadRequest request) {
        super(source);
        this.request = request;
    }

    @Override
    public void requireWhole(Delivery delivery) {
        if (told || !request.preserves() || !seemsConverted(delivery.message().properties())) {
            return;
        }
        String loss = "messages in " + request.from()
                + " seem to have been published over AMQP 1.0, and over AMQP 0-9-1 RabbitMQ leaves out parts such as their subject";
        if (request.needsWholeMessages()) {
            throw new LossyReadException(loss, INSTEAD);
        }
        told = true;
        request.notices().accept(loss + ". " + INSTEAD);
    }

    @Override
    public void republished(Delivery delivery) {
        if (!toldOfRepublishing && seemsConverted(delivery.message().properties())) {
            toldOfRepublishing = true;
            request.notices()
                    .accept(
                            "a message in " + request.from()
                                    + " that seems to have been published over AMQP 1.0 has lost parts such as its subject: to save it from the delivery limit, mqsh had to publish it again over AMQP 0-9-1");
        }
    }

    private static boolean seemsConverted(MessageProperties properties) {
        try {
            return Mapping.ENCODED_BODY.equals(properties.text(Property.TYPE))
                    || properties.headers().entries().keySet().stream().anyMatch(Mapping.STANDARD::isAnnotation);
        } catch (InvalidValueException unreadable) {
            return false;
        }
    }
}
