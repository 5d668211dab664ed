package mqsh.server.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import mqsh.broker.GlobalParameters;
import mqsh.model.FieldValue;
import mqsh.model.entity.Parameter;

/** Global parameters, including two that RabbitMQ creates by itself. Those two are neither stored nor exported. */
final class GlobalParameterRoutes {
    static final String CLUSTER_TAGS = "cluster_tags";
    private static final String ONE = "global-parameters/:name";

    private GlobalParameterRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.POLICYMAKER)
                .get(
                        "global-parameters",
                        request -> request.list(List.copyOf(all(request).values()), Parameter::toTable))
                .get(
                        ONE,
                        request -> request.show(ApiRequest.found(all(request).get(request.name("name")))
                                .toTable()))
                .put(ONE, GlobalParameterRoutes::put)
                .delete(
                        ONE,
                        request -> Routes.removed(
                                request.broker().globalParameters().delete(request.name("name"))
                                        || all(request).containsKey(request.name("name"))));
    }

    private static Map<String, Parameter> all(ApiRequest request) {
        GlobalParameters stored = request.broker().globalParameters();
        String id = "rabbitmq-cluster-id-"
                + UUID.nameUUIDFromBytes(stored.clusterName().getBytes(UTF_8));
        Map<String, Parameter> all = new TreeMap<>();
        List.of(
                        new Parameter("", CLUSTER_TAGS, new FieldValue.Array(List.of())),
                        new Parameter("", "internal_cluster_id", FieldValue.of(id)))
                .forEach(builtIn -> all.put(builtIn.name(), builtIn));
        stored.all().forEach(parameter -> all.put(parameter.name(), parameter));
        return all;
    }

    private static HttpResponse put(ApiRequest request) {
        GlobalParameters parameters = request.broker().globalParameters();
        boolean existed = parameters.find(request.name("name")) != null;
        parameters.put(new Parameter("", request.name("name"), request.bodyValue()));
        return Routes.stored(existed);
    }
}
