package mqsh.cli.driver.amqp;

import java.util.Optional;
import java.util.OptionalLong;
import mqsh.cli.driver.QueueRebuilding;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.error.Failure;
import mqsh.model.FieldTable;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;

/** The lock is an exclusive queue, and a sweep is a run of {@code basic.get}. */
record AmqpRebuilding(AmqpBroker broker) implements QueueRebuilding {
    @Override
    public Optional<Lock> lock(String name) {
        FieldTable classic = FieldTable.builder()
                .put(QueueArgument.QUEUE_TYPE.argument(), "classic")
                .build();
        try {
            return Optional.of(broker.links().handOver(link -> {
                link.call(channel -> channel.queueDeclare(new QueueDefinition(name, false, true, false, classic)));
                return new Held(link, name);
            }));
        } catch (Failure failure) {
            if (isClosedWith(failure, ClosedByBroker.RESOURCE_LOCKED)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    @Override
    public Source sweep(ReadRequest request) {
        QueueProfile profile = new QueueProfile(broker, request.from().name());
        return broker.links()
                .handOver(link -> new GetSource(broker, link, profile, request, request.limit()).started());
    }

    private static boolean isClosedWith(Failure failure, int code) {
        ClosedByBroker closing = AmqpErrors.closedByBroker(failure);
        return closing != null && closing.code() == code;
    }

    private record Held(Link link, String name) implements Lock {
        @Override
        public void declare(QueueDefinition queue) {
            link.call(channel -> channel.queueDeclare(queue));
        }

        @Override
        public void declare(ExchangeDefinition exchange) {
            link.call(channel -> channel.exchangeDeclare(exchange));
        }

        @Override
        public void deleteQueue(String queue) {
            link.call(channel -> channel.queueDelete(queue));
        }

        @Override
        public void deleteExchange(String exchange) {
            link.call(channel -> channel.exchangeDelete(exchange));
        }

        @Override
        public void bind(Binding binding) {
            link.call(channel -> channel.bind(binding));
        }

        @Override
        public void unbind(Binding binding) {
            link.call(channel -> channel.unbind(binding));
        }

        @Override
        public Load load(String queue) {
            QueueStatus status = link.call(channel -> channel.queueDeclarePassive(queue));
            return new Load(status.messages(), status.consumers());
        }

        @Override
        public OptionalLong deleteIfIdle(QueueDefinition queue) {
            boolean classic = queue.type().equals("classic");
            if (!classic && !QueueDepths.isBlank(link.call(channel -> channel.queueDeclarePassive(queue.name())))) {
                return OptionalLong.empty();
            }
            try {
                return OptionalLong.of(link.call(channel -> channel.queueDelete(queue.name(), classic, classic)));
            } catch (Failure failure) {
                if (isClosedWith(failure, ClosedByBroker.PRECONDITION_FAILED)) {
                    return OptionalLong.empty();
                }
                throw failure;
            }
        }

        @Override
        public void close() {
            try {
                if (link.isUsable()) {
                    deleteQueue(name);
                }
            } catch (Failure ignored) {
                // The broker deletes it with the connection, only a moment later.
            } finally {
                link.close();
            }
        }
    }
}
