package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.Comparator;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policy;
import mqsh.routing.ExchangeType;

/** Listing, declaring and deleting exchanges. */
final class ExchangeRoutes {
    private ExchangeRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get(
                        "exchanges exchanges/:vhost",
                        request -> request.list(
                                vhost -> vhost.exchanges().all().stream(),
                                Comparator.comparing(ExchangeDefinition::name),
                                ExchangeRoutes::describe))
                .get(
                        "exchanges/:vhost/:exchange",
                        request -> request.show(describe(new InVhost<>(request.vhost(), exchangeIn(request)))))
                .put("exchanges/:vhost/:exchange", ExchangeRoutes::declare)
                .delete("exchanges/:vhost/:exchange", request -> {
                    String name = exchangeIn(request).name();
                    request.declare(as -> as.deleteExchange(name, request.flag("if-unused")));
                    return Routes.done();
                });
    }

    static ExchangeDefinition exchangeIn(ApiRequest request) {
        return ApiRequest.found(request.vhost().exchanges().find(request.exchangeName("exchange")));
    }

    private static HttpResponse declare(ApiRequest request) {
        DefinitionFields body = request.body();
        ExchangeDefinition exchange = ExchangeDefinition.fromTable(body.table().toBuilder()
                .put("name", request.exchangeName("exchange"))
                .put("durable", body.flag("durable", false))
                .build());
        boolean existed = request.vhost().exchanges().find(exchange.name()) != null;
        request.declare(as -> as.declareExchange(exchange));
        return Routes.stored(existed);
    }

    private static FieldTable describe(InVhost<ExchangeDefinition> scoped) {
        ExchangeDefinition exchange = scoped.value();
        Policy policy = scoped.vhost().policies().policyFor(exchange);
        FieldTable.Builder row = scoped.row(exchange.toTable()).put("policy", policy == null ? null : policy.name());
        if (exchange.type().equals(ExchangeType.DELAYED)) {
            row.put("messages_delayed", scoped.vhost().exchanges().delayedCount(exchange.name()));
        }
        return row.build();
    }
}
