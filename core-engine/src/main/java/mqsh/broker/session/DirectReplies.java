package mqsh.broker.session;

import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.GeneratedNames;
import mqsh.broker.vhost.Queues;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import org.jspecify.annotations.Nullable;

/** RabbitMQ's direct reply-to: consuming from the pseudo-queue gives the session a hidden queue of its own. */
final class DirectReplies {

    private final ClientSession session;
    private @Nullable MessageQueue queue;

    DirectReplies(ClientSession session) {
        this.session = session;
    }

    MessageQueue open(boolean autoAck) {
        if (!autoAck) {
            throw ReplyCode.PRECONDITION_FAILED.because("reply consumer cannot acknowledge");
        }
        if (queue != null && !queue.isDeleted()) {
            throw ReplyCode.PRECONDITION_FAILED.because("reply consumer already set");
        }
        queue = session.vhost
                .queues()
                .declare(
                        QueueDefinition.temporary(GeneratedNames.unique(Queues.DIRECT_REPLY_PREFIX)), session.client());
        return queue;
    }

    /** If {@code reply_to} names the pseudo-queue, replaces it with the name of the hidden queue. */
    Message addressed(Message message) {
        if (!Client.DIRECT_REPLY_TO.equals(message.properties().text(Property.REPLY_TO))) {
            return message;
        }
        if (queue == null || queue.isDeleted()) {
            throw ReplyCode.PRECONDITION_FAILED.because("fast reply consumer does not exist");
        }
        return message.withProperties(message.properties().with(Property.REPLY_TO, FieldValue.of(queue.name())));
    }
}
