package mqsh.server.http;

import io.netty.handler.codec.http.FullHttpResponse;
import mqsh.broker.Broker;
import mqsh.broker.VirtualHost;
import mqsh.broker.VirtualHostSettings;
import mqsh.model.FieldTable;
import mqsh.model.Permission;

/** Virtual hosts. Whoever creates one may do anything in it, as on RabbitMQ. */
record VhostRoutes(MessageStats stats) {
    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT).get("vhosts", request -> request.list(request.watchedVhosts(), this::describe));
        routes.open(Role.ADMINISTRATOR)
                .get("vhosts/:vhost", request -> request.show(describe(request.vhost())))
                .put("vhosts/:vhost", VhostRoutes::put)
                .delete(
                        "vhosts/:vhost",
                        request -> Routes.removed(request.broker().deleteVirtualHost(request.name("vhost"))));
    }

    private static FullHttpResponse put(ApiRequest request) {
        String name = request.name("vhost");
        boolean existed = request.broker().findVirtualHost(name) != null;
        VirtualHostSettings.put(request.broker(), name, request.body().table());
        if (!existed) {
            request.broker().users().permit(Permission.full(request.user().name(), name));
        }
        return Routes.stored(existed);
    }

    private FieldTable describe(VirtualHost vhost) {
        return FieldTable.builder()
                .put("name", vhost.name())
                .putAll(VirtualHostSettings.describe(vhost))
                .put("protected_from_deletion", false)
                .put("tracing", vhost.settings().flag("tracing"))
                .put(
                        "cluster_state",
                        FieldTable.builder().put(Broker.NODE_NAME, "running").build())
                .putAll(MessageStats.depth(vhost.queues().all()))
                .put("message_stats", stats.of(vhost.traffic()))
                .build();
    }
}
