package mqsh.broker.vhost;

import static java.util.Objects.requireNonNull;

import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import mqsh.queue.QueueType;

/** What the declaration of a queue must satisfy. */
final class QueueRules {
    private QueueRules() {}

    static void checkArguments(QueueDefinition queue, Resource resource) {
        resource.checkNameLength();
        for (QueueArgument known : QueueArgument.values()) {
            Refusal refusal = known.refusalOn(queue);
            // Other queue types stay lenient for applications that are written for RabbitMQ 3.
            if (refusal != null
                    && refusal.holdsOn(queue.isStream() ? RabbitMqVersion.CURRENT : RabbitMqVersion.UNKNOWN)) {
                throw ReplyCode.PRECONDITION_FAILED.because(
                        "invalid arg '" + known.argument() + "' for " + resource + ": " + refusal.problem());
            }
        }
    }

    static void checkNew(QueueDefinition queue, Resource resource) {
        if (!requireNonNull(QueueType.of(queue)).has(QueueType.Feature.TEMPORARY)) {
            refuse(queue.autoDelete(), "auto-delete", resource);
            refuse(queue.exclusive(), "exclusive-owner", resource);
            refuse(!queue.durable(), "non-durable", resource);
        }
    }

    private static void refuse(boolean present, String property, Resource resource) {
        if (present) {
            throw ReplyCode.PRECONDITION_FAILED.because("invalid property '" + property + "' for " + resource);
        }
    }
}
