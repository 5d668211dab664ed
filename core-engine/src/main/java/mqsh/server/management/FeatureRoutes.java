package mqsh.server.management;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mqsh.broker.BrokerNode;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.server.http.Responses;

/** RabbitMQ's feature flags, which are all enabled here, and its deprecated features. */
final class FeatureRoutes {
    private static final List<String> FLAGS = List.of(
            "detailed_queues_endpoint",
            "drop_unroutable_metric",
            "empty_basic_get_metric",
            "implicit_default_bindings",
            "quorum_queue",
            "rabbitmq_4.0.0",
            "rabbitmq_4.1.0",
            "rabbitmq_4.2.0",
            "rabbitmq_4.3.0",
            "user_limits",
            "virtual_host_metadata");

    private record DeprecatedFeature(String name, Predicate<BrokerNode> inUse) {}

    private static final List<DeprecatedFeature> DEPRECATED = List.of(
            new DeprecatedFeature(
                    "global_qos",
                    broker -> ConnectionRoutes.sessions(broker.clients().stream())
                            .anyMatch(session -> session.consumers().prefetch(true) > 0)),
            new DeprecatedFeature(
                    "transient_nonexcl_queues",
                    broker -> broker.virtualHosts().stream()
                            .flatMap(vhost -> vhost.queues().all().stream())
                            .anyMatch(queue -> !queue.definition().durable()
                                    && !queue.definition().exclusive())));

    private FeatureRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("extensions", request -> Responses.jsonArray(Stream.empty()))
                .get(
                        "feature-flags",
                        request -> request.list(
                                FLAGS,
                                name -> describe(name)
                                        .put("state", "enabled")
                                        .put("stability", "required")
                                        .build()))
                .get("deprecated-features", request -> request.list(DEPRECATED, FeatureRoutes::describe))
                .get(
                        "deprecated-features/used",
                        request -> request.list(
                                DEPRECATED.stream()
                                        .filter(feature -> feature.inUse().test(request.broker()))
                                        .toList(),
                                FeatureRoutes::describe));
        routes.open(Role.ADMINISTRATOR).put("feature-flags/:name/enable", request -> {
            if (!FLAGS.contains(request.name("name"))) {
                throw new InvalidValueException(
                        "the embedded broker has no feature flag '" + request.name("name") + "'");
            }
            return Routes.done();
        });
    }

    private static FieldTable describe(DeprecatedFeature feature) {
        return describe(feature.name())
                .put("state", "permitted")
                .put("deprecation_phase", "denied_by_default")
                .build();
    }

    private static FieldTable.Builder describe(String name) {
        return FieldTable.builder()
                .put("name", name)
                .put("desc", "")
                .put("doc_url", "")
                .put("provided_by", "rabbit");
    }
}
