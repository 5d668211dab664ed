package mqsh.cli.driver.amqp;

import mqsh.cli.driver.Broker;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ScheduleHeaders;
import mqsh.cli.error.Failure;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** The checks and changes that each message needs before it is sent to RabbitMQ, over either version of AMQP. */
public final class SendRules {
    private final AmqpBroker broker;
    private final @Nullable ResendGuard guard;
    private final ExchangeDelay delay;
    private final StreamGuard streams;
    private final Rejections rejections;
    private final SendForecast forecast;

    /**
     * Asks the broker nothing until a rule needs it.
     *
     * @param amqp091 the broker that {@link AmqpDriver} opened
     * @param flush waits until all that was sent has arrived
     */
    public SendRules(Broker amqp091, PublishRequest request, Runnable flush) {
        this.broker = (AmqpBroker) amqp091;
        DestinationQueues queues = new DestinationQueues(broker.inspector(), request);
        this.streams = new StreamGuard(queues, request);
        this.guard = request.isResend() ? new ResendGuard(broker, queues, request, flush) : null;
        this.delay = new ExchangeDelay(broker, ScheduleHeaders.delay(request.options()));
        this.rejections = new Rejections(broker);
        this.forecast = new SendForecast(broker, request, rejections, queues.inspector());
    }

    /** Announces how many messages will follow, and fails now if they are sure to be refused. */
    public void expect(AmqpRoute route, long messages) {
        if (guard != null) {
            guard.expect(route, messages);
        }
    }

    /** The message as it is to be sent. Fails for one that must not be. */
    public Message admit(AmqpRoute route, Message message) {
        return streams.admit(route, delay.applied(route, guard == null ? message : guard.admit(route, message)));
    }

    /** For a dry run: fails if the broker would refuse or return a message that {@link #admit} has passed. */
    public void requireAccepted(AmqpRoute route, Message message) {
        forecast.requireAccepted(route, message);
    }

    /** For a message that reached no queue. Null if that is no error. */
    public @Nullable Failure unroutable(AmqpRoute route, Message message) {
        return route.mandatory() ? rejections.returned(route, message) : null;
    }

    Failure nacked() {
        return rejections.nacked();
    }

    public Failure missing(AmqpRoute route) {
        return route.isQueue() ? broker.missingQueue(route.key()) : broker.missingExchange(route.exchange());
    }
}
