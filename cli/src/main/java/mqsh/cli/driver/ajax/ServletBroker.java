package mqsh.cli.driver.ajax;

import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.activemq.ActiveMqNames;
import mqsh.cli.driver.safety.DestinationFacts;
import mqsh.cli.error.LossyReadException;
import mqsh.cli.error.NoExchangesException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.support.Environment;

/** A broker that is reached through one Ajax or REST servlet. */
final class ServletBroker implements Broker, Publishing, Reading {
    private final Target target;
    private final Environment environment;
    private final boolean rest;

    /**
     * All sending shares one HTTP session, since ActiveMQ keeps a JMS connection for each session until that expires.
     */
    private final ServletSession sending;

    ServletBroker(Target target, Environment environment) {
        this.target = target;
        this.environment = environment;
        this.rest = target.url().scheme().startsWith("rest");
        this.sending = new ServletSession(target, environment);
    }

    @Override
    public String name() {
        return target.url().toString();
    }

    /** The Ajax servlet sends without persistence and does not wait for the broker. */
    @Override
    public boolean can(Ability ability) {
        return ability == Ability.CONFIRM && (rest || sending.isMqsh());
    }

    /** Every GET of the REST servlet takes a message, so that servlet is checked with OPTIONS. */
    @Override
    public String identify() {
        if (rest) {
            sending.answer(sending.options(), UnreachableException::new);
        } else {
            sending.roundTrip();
        }
        return sending.isMqsh() ? "mqsh" : "";
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        if (DestinationFacts.matters(request)) {
            identify();
        }
        return new FormPublisher(sending, rest, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        address(request.from());
        if (request.from().holdsMessages() && !request.options().has(DriverOption.AT_MOST_ONCE)) {
            throw new RefusedException(name() + " has no acknowledgement: a message leaves " + request.from()
                    + " before mqsh has it, and is lost if anything fails on the way. Use activemq:// or stomp://,"
                    + " or add --at-most-once");
        }
        QueuePreview preview = request.from().holdsMessages() && !isMqsh()
                ? new QueuePreview(target, environment, request, rest)
                : null;
        if (request.needsWholeMessages() && (preview == null || !preview.showsOnlyBodies())) {
            throw new LossyReadException(
                    name() + " gives only a message's body, and those in " + request.from()
                            + " may have headers or properties too",
                    "Use " + (preview == null ? "amqp://" : "activemq://"));
        }
        ServletSession session = new ServletSession(target, environment);

        return rest
                ? new RestSource(session, request, preview, environment)
                : new AjaxSource(session, request, preview, environment);
    }

    private boolean isMqsh() {
        return !rest && !identify().isEmpty();
    }

    static String address(Destination destination) {
        if (destination instanceof Destination.Exchange) {
            throw new NoExchangesException("ActiveMQ's servlet");
        }
        if (destination instanceof Destination.Topic) {
            return "topic://" + destination.name();
        }
        ActiveMqNames.requireOneQueue(destination.name());
        return "queue://" + destination.name();
    }

    @Override
    public void close() {}
}
