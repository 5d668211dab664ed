package mqsh.cli.driver.amqp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.driver.rabbitmq.RoutePrediction;
import mqsh.cli.error.Failure;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.model.DefinitionFields;
import mqsh.model.Envelope;
import mqsh.model.Message;
import mqsh.model.Property;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.Router;

/** For a dry run: works out whether the broker would return or refuse a message, without sending it. */
final class SendForecast {
    private final AmqpBroker broker;
    private final PublishRequest request;
    private final Rejections rejections;
    private final ApiInspector inspector;
    private final Set<String> foundQueues = new HashSet<>();
    private final Map<String, Optional<Router>> routers = new HashMap<>();
    private final Set<String> acceptedUsers = new HashSet<>();
    private final Set<String> undecidedExchanges = new HashSet<>();

    SendForecast(AmqpBroker broker, PublishRequest request, Rejections rejections, ApiInspector inspector) {
        this.broker = broker;
        this.request = request;
        this.rejections = rejections;
        this.inspector = inspector;
    }

    /** Throws the failure that sending would end with. */
    void requireAccepted(AmqpRoute route, Message message) {
        String user = message.properties().text(Property.USER_ID);
        if (user != null && acceptedUsers.add(user)) {
            requireMayActAs(user);
        }
        if (!route.mandatory()) {
            return;
        }
        if (!route.isQueue()) {
            requireRouted(route, message);
        } else if (!request.create() && foundQueues.add(route.key())) {
            requireQueue(route.key());
        }
    }

    /** Only the management API shows the impersonator tag, and only for its own login. */
    private void requireMayActAs(String user) {
        String login = broker.user();
        if (!user.equals(login)
                && inspector
                        .ask(api -> api.get("whoami"))
                        .filter(self -> self.path("name").asText().equals(login))
                        .filter(self -> !new DefinitionFields(Json.table(self))
                                .words("tags")
                                .contains("impersonator"))
                        .isPresent()) {
            throw new RefusedException(broker.name() + " would refuse a message whose user_id is '" + user
                    + "' from user '" + login + "'. To send it without that property, add --drop-user-id");
        }
    }

    private void requireQueue(String queue) {
        try {
            broker.requireQueue(queue);
        } catch (Failure failure) {
            if (!AmqpBroker.refusesToTell(failure)) {
                throw failure;
            }
        }
    }

    private void requireRouted(AmqpRoute route, Message message) {
        String exchange = route.exchange();
        Router router = routers.computeIfAbsent(exchange, this::routerWith).orElse(null);
        Envelope envelope = Envelope.of(message.withAddress(exchange, route.key()));
        if (router != null && !router.route(envelope).isEmpty()) {
            return;
        }
        if (router != null && RoutePrediction.arePredictable(router, envelope)) {
            Failure unroutable = rejections.returned(route, message);
            if (unroutable != null) {
                throw unroutable;
            }
        } else if (undecidedExchanges.add(exchange)) {
            request.notices()
                    .accept("mqsh cannot tell whether exchange '" + exchange
                            + "' would route these messages to a queue: "
                            + (router == null
                                    ? inspector.obstacle()
                                    : "a type of exchange that it does not know decides the route"));
        }
    }

    /** Fails unless a client can publish to the exchange. Empty if the management API does not answer. */
    private Optional<Router> routerWith(String exchange) {
        broker.requireExchange(exchange);
        Optional<Router> router = inspector.router();
        if (router.map(known -> known.exchange(exchange))
                .filter(ExchangeDefinition::internal)
                .isPresent()) {
            throw new RefusedException("exchange '" + exchange + "' on " + broker.name()
                    + " is internal, so clients cannot publish to it");
        }
        return router;
    }
}
