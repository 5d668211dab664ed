package mqsh.cli.driver.amqp1;

import java.util.Optional;
import java.util.Set;
import mqsh.amqp1.Addresses;
import mqsh.amqp1.Mapping;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.Tapping;
import mqsh.cli.driver.admin.BindingListing;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.amqp.AmqpDriver;
import mqsh.cli.driver.amqp.AmqpRoute;
import mqsh.cli.driver.amqp.SendRules;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.support.Suggestions;
import mqsh.model.Message;
import mqsh.model.version.RabbitMqVersion;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.jspecify.annotations.Nullable;

/**
 * RabbitMQ 4, and the embedded broker. Queues are read and all is sent over AMQP 1.0. Managing and watching exchanges
 * are left to the AMQP 0-9-1 driver, on the same port, so that their safety rules exist once.
 */
final class RabbitMqKind extends BrokerKind {
    private static final Set<Class<?>> OVER_AMQP091 =
            Set.of(QueueAdmin.class, ExchangeAdmin.class, BindingListing.class, ManagementApi.class);

    final RabbitMqManagement management;

    /** The same broker, through the AMQP 0-9-1 driver. */
    final Broker amqp091;

    RabbitMqKind(Amqp1Broker broker, ServerIdentity identity) {
        super(broker, identity);
        this.management = new RabbitMqManagement(broker);
        this.amqp091 = new AmqpDriver().open(broker.endpoint.amqp091(), broker.endpoint.environment());
    }

    ApiInspector inspector() {
        return new ApiInspector(() -> amqp091.require(ManagementApi.class, "be managed"), () -> identity);
    }

    RabbitMqManagement.Queue requireQueue(String name) {
        return management
                .queue(name)
                .orElseThrow(() -> Suggestions.missing(
                        "queue", name, "on " + broker.name(), inspector().names("queues")));
    }

    @Override
    Mapping mapping() {
        return Mapping.RABBITMQ;
    }

    @Override
    <T> Optional<T> capability(Class<T> type) {
        if (type == Tapping.class) {
            Tapping tapping = (request, trace) ->
                    new DecodedBodySource(amqp091.require(Tapping.class, "tap").tap(request, trace));
            return Optional.of(type.cast(tapping));
        }
        return OVER_AMQP091.contains(type) ? amqp091.capability(type) : Optional.empty();
    }

    @Override
    Source listen(ReadRequest request) {
        if (request.options().has(DriverOption.SELECTOR)) {
            throw onlyStreamsSelect();
        }
        return new DecodedBodySource(amqp091.require(Reading.class, "read").read(request));
    }

    @Override
    ReadTarget queue(ReadRequest request) {
        return RabbitMqReadTarget.of(this, request);
    }

    @Override
    ReadTarget withSelector(ReadTarget target, String selector, ReadRequest request) {
        if (target.delivering != ReadTarget.Delivering.COPIES) {
            throw onlyStreamsSelect();
        }
        if (!identity.isAtLeast(RabbitMqVersion.parse("4.2.0"))) {
            // Older versions repeat the filter in their answer, and ignore it.
            throw broker.cannot("apply --selector before RabbitMQ 4.2. Filter with --where instead");
        }
        return target.filteredBy(Symbol.valueOf("sql-filter"), Symbol.valueOf("amqp:sql-filter"), selector);
    }

    private Failure onlyStreamsSelect() {
        return broker.cannot("apply --selector to anything but a stream. Filter with --where instead");
    }

    @Override
    String replyTo(String address) {
        Addresses.Route route = Addresses.parse(address);
        return route == null ? address : route.key();
    }

    @Override
    String replyTo(Destination destination) {
        AmqpRoute route = AmqpRoute.of(destination);
        return route.isQueue() ? route.key() : Addresses.ofExchange(route.exchange(), route.key());
    }

    @Override
    Destination replyDestination(String address, Message request) {
        Addresses.Route route = Addresses.parse(address);
        if (route == null || route.isQueue()) {
            return new Destination.Queue(replyTo(address));
        }
        return new Destination.Exchange(route.exchange(), route.key());
    }

    @Override
    LinkDestination.Finder destinations(PublishRequest request, Runnable flush) {
        SendRules rules = new SendRules(amqp091, request, flush);
        return to -> {
            AmqpRoute route = AmqpRoute.of(to);
            if (request.create()
                    && !request.isDryRun()
                    && route.isQueue()
                    && management.queue(route.key()).isEmpty()) {
                management.create(route.key());
            }
            return new RouteDestination(route, rules);
        };
    }

    @Override
    void close() {
        amqp091.close();
    }

    private static final class RouteDestination extends LinkDestination {
        private final AmqpRoute route;
        private final SendRules rules;

        RouteDestination(AmqpRoute route, SendRules rules) {
            super(new Target().setAddress(Addresses.ofExchange(route.exchange(), route.key())));
            this.route = route;
            this.rules = rules;
        }

        @Override
        void expect(long messages) {
            rules.expect(route, messages);
        }

        @Override
        Message admit(Message message) {
            return rules.admit(route, message);
        }

        @Override
        void requireAccepted(Message message) {
            rules.requireAccepted(route, message);
        }

        @Override
        @Nullable
        Failure released(Message message) {
            return rules.unroutable(route, message);
        }

        @Override
        Failure explain(Failure refusal) {
            return refusal instanceof NotFoundException ? rules.missing(route) : refusal;
        }
    }
}
