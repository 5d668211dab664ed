package mqsh.cli.driver.amqp1;

import mqsh.amqp1.Mapping;
import mqsh.amqp1.Payload;
import mqsh.amqp1.SectionFields;
import mqsh.cli.driver.publishing.LossGuard;
import mqsh.cli.driver.publishing.SectionsGuard;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.error.UnreadableSectionsException;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;

/**
 * Turns messages into AMQP 1.0 sections. A message that was read over AMQP 1.0 keeps its sections, except for what was
 * edited.
 */
final class OutgoingMessages {
    private final Mapping usual;
    private final LossGuard losses;

    OutgoingMessages(Mapping usual, LossGuard losses) {
        this.usual = usual;
        this.losses = losses;
    }

    Payload encode(Message message) {
        MessageProperties given = DeliveryCounts.without(message.properties());
        try {
            MessageProperties properties = SectionsGuard.admit(given, usual, losses);
            return SectionFields.toSections(properties, message.body(), usual).payload();
        } catch (InvalidValueException e) {
            throw new UnreadableSectionsException(e);
        }
    }
}
