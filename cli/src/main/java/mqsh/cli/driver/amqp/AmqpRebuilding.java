package mqsh.cli.driver.amqp;

import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.QueueRebuilding;
import mqsh.cli.driver.amqp.client.ClientChannel;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;

/** Rebuilds queues on RabbitMQ. The lock is an exclusive queue, and a sweep repeats {@code basic.get}. */
record AmqpRebuilding(AmqpBroker broker) implements QueueRebuilding {
    /** RabbitMQ's own ceiling for a quorum queue's consumer that sets no prefetch. */
    private static final int RESCUE_PREFETCH = 2_000;

    private static final long CANCEL_WAIT_SECONDS = 10;

    @Override
    public Optional<Lock> lock(String name) {
        FieldTable classic = FieldTable.builder()
                .put(QueueArgument.QUEUE_TYPE.argument(), "classic")
                .build();
        try {
            return Optional.of(broker.connections().handOver(connection -> {
                connection.call(
                        channel -> channel.queueDeclare(new QueueDefinition(name, false, true, false, classic)));
                return new Held(connection, name);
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
        return broker.connections()
                .handOver(connection -> new GetSource(broker, connection, profile, request, request.limit()).started());
    }

    private static boolean isClosedWith(Failure failure, int code) {
        ClosedByBroker closing = AmqpErrors.closedByBroker(failure);
        return closing != null && closing.code() == code;
    }

    private record Held(LeasedConnection connection, String name) implements Lock {
        @Override
        public void declare(QueueDefinition queue) {
            connection.call(channel -> channel.queueDeclare(queue));
        }

        @Override
        public void declare(ExchangeDefinition exchange) {
            connection.call(channel -> channel.exchangeDeclare(exchange));
        }

        @Override
        public void deleteQueue(String queue) {
            connection.call(channel -> channel.queueDelete(queue));
        }

        @Override
        public void deleteExchange(String exchange) {
            connection.call(channel -> channel.exchangeDelete(exchange));
        }

        @Override
        public void bind(Binding binding) {
            connection.call(channel -> channel.bind(binding));
        }

        @Override
        public void unbind(Binding binding) {
            connection.call(channel -> channel.unbind(binding));
        }

        @Override
        public Load load(String queue) {
            QueueStatus status = connection.call(channel -> channel.queueDeclarePassive(queue));
            return new Load(status.messages(), status.consumers());
        }

        @Override
        public Optional<LateArrivals> deleteIfIdle(QueueDefinition queue) {
            boolean classic = queue.type().equals("classic");
            if (!classic
                    && !QueueDepths.isBlank(connection.call(channel -> channel.queueDeclarePassive(queue.name())))) {
                return Optional.empty();
            }
            if (queue.isQuorum()) {
                return Optional.of(deleteWhileConsuming(queue.name()));
            }
            try {
                return Optional.of(new LateArrivals(
                        List.of(),
                        connection.call(channel -> channel.queueDelete(queue.name(), classic, classic)),
                        true,
                        null));
            } catch (RefusedException refusal) {
                if (isClosedWith(refusal, ClosedByBroker.PRECONDITION_FAILED)) {
                    return Optional.empty();
                }
                throw refusal;
            }
        }

        /**
         * A quorum queue has no "delete if empty". So a consumer stays attached during the deletion, and receives whatever
         * the queue still accepts. The broker cancels the consumer after its last delivery.
         */
        private LateArrivals deleteWhileConsuming(String queue) {
            Queue<Message> rescued = new ConcurrentLinkedQueue<>();
            CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
            ClientChannel consumer = connection.newChannel();
            consumer.receive((message, tag, redelivered) -> rescued.add(message));
            consumer.onEnd(why -> cancelled.complete(false));
            connection.call(
                    consumer,
                    channel -> channel.basicQos(RESCUE_PREFETCH)
                            .basicConsume(queue, FieldTable.EMPTY, () -> cancelled.complete(true)));
            long lost;
            try {
                lost = connection.call(channel -> channel.queueDelete(queue, false, false));
            } catch (UnreachableException | UnexpectedException noAnswer) {
                return new LateArrivals(List.copyOf(rescued), 0, false, noAnswer);
            }
            boolean complete = cancelled
                    .completeOnTimeout(false, CANCEL_WAIT_SECONDS, TimeUnit.SECONDS)
                    .join();
            return new LateArrivals(
                    List.copyOf(rescued),
                    lost,
                    true,
                    complete
                            ? null
                            : new InDoubtException("the broker deleted queue '" + queue
                                    + "', but did not show that it had delivered all its messages first"));
        }

        @Override
        public void close() {
            try {
                if (connection.isUsable()) {
                    deleteQueue(name);
                }
            } catch (Failure ignored) {
                // The broker deletes it with the connection, only a moment later.
            } finally {
                connection.close();
            }
        }
    }
}
