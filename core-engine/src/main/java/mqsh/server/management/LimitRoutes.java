package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import mqsh.broker.DefinitionsImport;
import mqsh.broker.service.AccountLimits;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.model.entity.Parameter;

/**
 * The limits of virtual hosts and users. A virtual host's limits are also the only runtime parameter that this broker
 * supports.
 */
final class LimitRoutes {
    private static final String PARAMETER = "parameters/:component/:vhost/:name";

    private LimitRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get(
                        "vhost-limits vhost-limits/:vhost",
                        request -> list(
                                request,
                                request.broker().vhostLimits(),
                                "vhost",
                                request.vhosts().stream().map(VirtualHost::name)))
                .get("user-limits/:user", request -> {
                    request.requireOwnOr(Role.MONITORING, request.name("user"));
                    return list(request, request.broker().userLimits(), "user", Stream.of(user(request)));
                });
        routes.open(Role.ADMINISTRATOR)
                .get(
                        "user-limits",
                        request -> list(
                                request,
                                request.broker().userLimits(),
                                "user",
                                request.broker().users().all().stream().map(User::name)))
                .put(
                        "vhost-limits/:vhost/:name",
                        request -> set(
                                request,
                                request.broker().vhostLimits(),
                                request.vhost().name()))
                .delete(
                        "vhost-limits/:vhost/:name",
                        request -> clear(
                                request,
                                request.broker().vhostLimits(),
                                request.vhost().name()))
                .put(
                        "user-limits/:user/:name",
                        request -> set(request, request.broker().userLimits(), user(request)))
                .delete(
                        "user-limits/:user/:name",
                        request -> clear(request, request.broker().userLimits(), user(request)));
        routes.open(Role.POLICYMAKER)
                .get(
                        "parameters parameters/:component parameters/:component/:vhost",
                        request -> request.list(parameters(request), LimitRoutes::describe))
                .get(PARAMETER, request -> request.show(describe(parameter(request))))
                .put(PARAMETER, LimitRoutes::putParameter)
                .delete(PARAMETER, request -> {
                    Role.ADMINISTRATOR.require(request.user());
                    request.broker()
                            .vhostLimits()
                            .put(parameter(request).vhost().name(), FieldTable.EMPTY);
                    return Routes.done();
                });
    }

    private static HttpResponse list(ApiRequest request, AccountLimits limits, String field, Stream<String> names) {
        return request.list(
                names.filter(name -> !limits.of(name).isEmpty()).toList(),
                name -> FieldTable.builder()
                        .put(field, name)
                        .put("value", limits.of(name))
                        .build());
    }

    private static HttpResponse set(ApiRequest request, AccountLimits limits, String owner) {
        limits.put(owner, limits.of(owner).with(request.name("name"), request.bodyValue()));
        return Routes.done();
    }

    private static HttpResponse clear(ApiRequest request, AccountLimits limits, String owner) {
        String name = request.name("name");
        limits.put(
                owner, name.equals("all") ? FieldTable.EMPTY : limits.of(owner).with(name, null));
        return Routes.done();
    }

    private static String user(ApiRequest request) {
        return UserRoutes.userIn(request).name();
    }

    private static List<InVhost<Parameter>> parameters(ApiRequest request) {
        return InVhost.collect(
                request.vhosts(),
                vhost -> request.broker().vhostLimits().asParameters(vhost.name()).stream()
                        .filter(limits -> request.selects("component", limits.component())
                                && request.selects("name", limits.name())));
    }

    private static InVhost<Parameter> parameter(ApiRequest request) {
        return ApiRequest.found(parameters(request).stream().findFirst().orElse(null));
    }

    private static HttpResponse putParameter(ApiRequest request) {
        if (!request.selects("component", Parameter.VHOST_LIMITS)) {
            throw DefinitionsImport.unsupportedParameter(request.name("component"));
        }
        Role.ADMINISTRATOR.require(request.user());
        FieldValue value = request.bodyValue();
        if (!request.selects("name", "limits") || !(value instanceof FieldTable limits)) {
            throw new InvalidValueException("this parameter is named 'limits', and its value is an object");
        }
        boolean existed = !parameters(request).isEmpty();
        request.broker().vhostLimits().put(request.vhost().name(), limits);
        return Routes.stored(existed);
    }

    private static FieldTable describe(InVhost<Parameter> parameter) {
        return parameter.row(parameter.value().toTable()).build();
    }
}
