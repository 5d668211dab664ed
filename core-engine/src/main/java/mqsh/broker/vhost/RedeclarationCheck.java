package mqsh.broker.vhost;

import java.util.Objects;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to redeclare a queue or an exchange with other settings. Arguments that the broker does not know may differ.
 */
record RedeclarationCheck(Resource resource) {

    void check(QueueDefinition received, QueueDefinition current) {
        same("durable", received.durable(), current.durable());
        same("auto_delete", received.autoDelete(), current.autoDelete());
        same(QueueArgument.QUEUE_TYPE.argument(), received.type(), current.type());
        for (QueueArgument known : QueueArgument.values()) {
            if (known != QueueArgument.QUEUE_TYPE) {
                sameArgument(known.argument(), received.arguments(), current.arguments());
            }
        }
    }

    void check(ExchangeDefinition received, ExchangeDefinition current) {
        same("type", received.type(), current.type());
        same("durable", received.durable(), current.durable());
        same("auto_delete", received.autoDelete(), current.autoDelete());
        same("internal", received.internal(), current.internal());
        sameArgument(ExchangeDefinition.ALTERNATE_EXCHANGE, received.arguments(), current.arguments());
    }

    private void sameArgument(String name, FieldTable received, FieldTable current) {
        same(name, canonical(received.get(name)), canonical(current.get(name)));
    }

    private void same(String name, @Nullable Object received, @Nullable Object current) {
        if (!Objects.equals(received, current)) {
            throw ReplyCode.PRECONDITION_FAILED.because("inequivalent arg '" + name + "' for " + resource
                    + ": received " + quote(received) + " but current is " + quote(current));
        }
    }

    private static @Nullable FieldValue canonical(@Nullable FieldValue value) {
        return value == null ? null : value.canonical();
    }

    private static String quote(@Nullable Object value) {
        return value == null ? "none" : "'" + value + "'";
    }
}
