package mqsh.cli.command.migrate;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.QueueRebuilding;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.ApiInspector.QueueFacts;
import mqsh.cli.driver.rabbitmq.DeathHeaders;
import mqsh.cli.driver.rabbitmq.DeliveryCounts;
import mqsh.cli.driver.rabbitmq.QueueRoom;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.format.MessageJson;
import mqsh.cli.output.Progress;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.RescueFile;
import mqsh.cli.support.Words;
import mqsh.model.Envelope;
import mqsh.model.FieldValue;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Moves messages in order to one queue, through the migration's exchange. Each is removed only once it is confirmed.
 */
final class MessageMover implements PublishSink.Addressing, AutoCloseable {
    /** Up to this many are fetched with {@code basic.get}. For more, a consumer is worth its set-up. */
    static final int FEW = 100;

    private static final int SWEEP_AHEAD = 32;

    /** Keeps the name of a message's exchange. Publishing to that exchange again would also reach its other queues. */
    private static final String EXCHANGE_HEADER = "x-mqsh-exchange";

    private final Invocation invocation;
    private final QueueRebuilding.Lock lock;
    private final String exchange;
    private final String to;
    private final DropOptions drops;
    private final boolean toStream;
    private final QueueRoom room;
    private final PublishSink sink;
    private long admitted;
    private long movedBesideSink;
    private @Nullable Boolean sendsByName;

    /** The exchange must be bound to the destination and to nothing else. */
    MessageMover(
            Invocation invocation,
            QueueRebuilding.Lock lock,
            VhostView view,
            String exchange,
            QueueFacts to,
            DropOptions drops) {
        this.invocation = invocation;
        this.lock = lock;
        this.exchange = exchange;
        this.to = to.definition().name();
        this.drops = drops;
        this.toStream = to.isStream();
        this.room = new QueueRoom(to, invocation.broker().name(), level(view), () -> {});
        this.sink = new PublishSink(
                invocation.require(Publishing.class, "send messages"),
                PublishRequest.plain(DriverOptions.NONE, invocation.cancellation(), invocation.notices()::warn),
                this);
    }

    long moved() {
        return sink.done() + movedBesideSink;
    }

    /** Moves all the messages that are waiting now, and returns their number. */
    long moveWaiting(String from) {
        ReadRequest request = request(from, ReadRequest.UNLIMITED);
        // Only the old queue can hold messages that lose a part on the way, of which the driver then warns.
        boolean isOld = HoldingQueues.exchangeName(from).equals(exchange);
        return move(Sources.open(invocation.broker(), isOld ? request.preserving() : request));
    }

    /**
     * Moves what the queue holds, and returns how many. It returns 0 only if the queue has just reported that it is
     * empty.
     */
    long sweep(QueueDefinition from) {
        // A quorum queue with a single active consumer refuses basic.get.
        boolean single = from.isQuorum() && from.arguments().flag(QueueArgument.SINGLE_ACTIVE_CONSUMER.argument());
        if (single || lock.load(from.name()).ready() > FEW) {
            return moveWaiting(from.name());
        }
        Source source = sweeping(from);
        source.fetchAhead(from.isQuorum() ? SWEEP_AHEAD / 2 : SWEEP_AHEAD);
        return move(source);
    }

    /**
     * Deletes a classic queue that receives messages by name faster than confirms come back. The deletion directly
     * follows the last get, while the last few messages are published but not yet confirmed. Returns whether the queue
     * was deleted.
     */
    boolean sweepAndDelete(QueueDefinition from, BooleanSupplier delete) {
        List<Delivery> held = new ArrayList<>();
        try (Publisher publisher = plainPublisher();
                Source source = sweeping(from)) {
            source.fetchAhead(2 * FEW);
            while (!source.exhausted()) {
                invocation.cancellation().throwIfCancelled();
                Delivery delivery = source.next(Cancellation.SLICE);
                if (delivery != null) {
                    held.add(delivery);
                    publisher.publish(destination(delivery), message(delivery));
                }
            }
            publisher.push();
            try {
                return delete.getAsBoolean();
            } finally {
                confirm(publisher, held);
                held.forEach(source::acknowledge);
            }
        }
    }

    private void confirm(Publisher publisher, List<Delivery> sent) {
        try {
            publisher.flush();
        } catch (Failure failure) {
            throw failure.and(saveToFile(sent));
        }
        movedBesideSink += sent.size();
    }

    /** Publishes the messages that reached a queue while it was being deleted. No queue holds them any more. */
    void publishRescued(String from, List<Message> messages) {
        if (messages.isEmpty()) {
            return;
        }
        List<Delivery> rescued = deliveries(from, messages);
        try (Publisher publisher = plainPublisher()) {
            rescued.forEach(delivery -> publisher.publish(destination(delivery), message(delivery)));
            publisher.flush();
        } catch (Failure failure) {
            throw failure.and(saveToFile(rescued));
        }
        movedBesideSink += rescued.size();
    }

    /** For rescued messages whose queue may or may not be gone. Returns sentences that say where they are. */
    String saveRescued(String from, List<Message> messages) {
        return messages.isEmpty()
                ? ""
                : saveToFile(deliveries(from, messages)) + ". If the queue was not deleted, they are also still in it";
    }

    private static List<Delivery> deliveries(String from, List<Message> messages) {
        return messages.stream()
                .map(message -> new Delivery(from, message, false, 0, 0))
                .toList();
    }

    /** For messages whose queue is gone and that could not be published. Returns a sentence that says where they are. */
    private String saveToFile(List<Delivery> unconfirmed) {
        String which = Words.messages(unconfirmed.size()) + " that arrived as the queue was deleted";
        try {
            String file =
                    RescueFile.save(unconfirmed.stream().map(MessageJson::write).toList(), invocation.environment());
            return "Saved " + which + " in a file. Afterwards, run: mqsh replay " + file;
        } catch (IOException e) {
            return "Up to " + which + " may be lost, as no file could be written: " + Causes.reason(e);
        }
    }

    private Publisher plainPublisher() {
        return invocation.require(Publishing.class, "send messages").plainPublisher();
    }

    private Source sweeping(QueueDefinition from) {
        return invocation.require(QueueRebuilding.class, "migrate queues").sweep(request(from.name(), 2 * FEW));
    }

    /** The request is forced, because a message that is near its delivery limit is safer once it has been moved. */
    private ReadRequest request(String from, long limit) {
        return new ReadRequest(
                new Destination.Queue(from),
                ReadRequest.Mode.TAKE,
                ReadRequest.Span.BACKLOG,
                limit,
                true,
                DriverOptions.NONE,
                invocation.notices()::warn);
    }

    private long move(Source source) {
        long before = sink.done();
        Pump pump = new Pump(sink, Limits.NONE, invocation.cancellation())
                .showing(new Progress(invocation.notices(), true));
        pump.runToEnd(source, () -> "");
        invocation.cancellation().throwIfCancelled();
        return sink.done() - before;
    }

    /**
     * A message whose routing key is the queue's name goes through the default exchange, unless a CC or BCC header
     * would then copy it to other queues.
     */
    @Override
    public Destination destination(Delivery delivery) {
        Message message = delivery.message();
        return message.routingKey().equals(to)
                        && message.properties().header(Envelope.CC) == null
                        && message.properties().header(Envelope.BCC) == null
                        && maySendByName()
                ? new Destination.Queue(to)
                : new Destination.Exchange(exchange, message.routingKey());
    }

    /**
     * Whether the user may publish to the default exchange. To find out, it sends a message to a queue that does not
     * exist.
     */
    private boolean maySendByName() {
        if (sendsByName == null) {
            try (Publisher publisher = plainPublisher()) {
                publisher.publish(
                        new Destination.Queue(HoldingQueues.named(to, "trial")),
                        new Message("", "", MessageProperties.NONE, new byte[0]));
                publisher.flush();
                sendsByName = true;
            } catch (RefusedException noPermission) {
                sendsByName = false;
            } catch (Failure other) {
                // The usual answer is that the message was unroutable, which shows that the permission is there.
                sendsByName = true;
            }
        }
        return sendsByName;
    }

    @Override
    public Message message(Delivery delivery) {
        Message message = delivery.message();
        if (toStream) {
            drops.requireFitForStream(message);
        }
        try {
            room.take(message.body().length);
        } catch (RefusedException failure) {
            throw new RefusedException("queue '" + to
                    + "' is at its length limit, and would drop its oldest messages. Let its consumers make room");
        }
        admitted++;
        MessageProperties properties = DeliveryCounts.without(message.properties());
        if (!message.exchange().isEmpty() && !message.exchange().equals(exchange)) {
            properties = properties.with(
                    Property.HEADERS, properties.headers().with(EXCHANGE_HEADER, FieldValue.of(message.exchange())));
        }
        return message.withProperties(drops.applied(toStream ? DeathHeaders.forStream(properties) : properties));
    }

    /** The destination's depth, including the messages that are published and not yet confirmed. */
    private QueueRoom.Level level(VhostView view) {
        return new QueueRoom.Level() {
            @Override
            public long ready() {
                return lock.load(to).ready() + admitted - moved();
            }

            @Override
            public OptionalLong readyBytes(long ready) {
                return new ApiInspector(view::api, view::server).readyBytes(to, ready);
            }
        };
    }

    @Override
    public void close() {
        sink.close();
    }
}
