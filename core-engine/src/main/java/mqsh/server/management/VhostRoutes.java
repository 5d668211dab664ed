package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import mqsh.broker.BrokerNode;
import mqsh.broker.VirtualHostSettings;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.account.Permission;
import mqsh.server.http.Responses;

/** Virtual hosts. Whoever creates one may do anything in it, as on RabbitMQ. */
record VhostRoutes(MessageStats stats) {
    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get("vhosts", request -> request.list(request.watchedVhosts(), vhost -> describe(request, vhost)));
        routes.open(Role.ADMINISTRATOR)
                .get("vhosts/:vhost", request -> request.show(describe(request, request.vhost())))
                .put("vhosts/:vhost", VhostRoutes::put)
                .delete("vhosts/:vhost", VhostRoutes::delete)
                .post("vhosts/:vhost/deletion/protection", request -> protect(request, true))
                .delete("vhosts/:vhost/deletion/protection", request -> protect(request, false))
                // A virtual host never stops.
                .post("vhosts/:vhost/start/:node", request -> {
                    request.vhost();
                    return Routes.done();
                });
    }

    private static HttpResponse delete(ApiRequest request) {
        VirtualHost vhost = request.vhost();
        return vhost.settings().flag(VirtualHostSettings.PROTECTED)
                ? Responses.error(
                        HttpResponseStatus.PRECONDITION_FAILED,
                        "virtual host '" + vhost.name() + "' is protected from deletion")
                : Routes.removed(request.broker().deleteVirtualHost(vhost.name()));
    }

    private static HttpResponse protect(ApiRequest request, boolean on) {
        VirtualHostSettings.put(
                request.broker(),
                request.vhost().name(),
                FieldTable.builder().put(VirtualHostSettings.PROTECTED, on).build());
        return Routes.done();
    }

    private static HttpResponse put(ApiRequest request) {
        String name = request.name("vhost");
        boolean existed = request.broker().findVirtualHost(name) != null;
        VirtualHostSettings.put(request.broker(), name, request.body().table());
        if (!existed) {
            request.broker().users().permit(Permission.full(request.user().name(), name));
        }
        return Routes.stored(existed);
    }

    private FieldTable describe(ApiRequest request, VirtualHost vhost) {
        return FieldTable.builder()
                .put("name", vhost.name())
                .putAll(VirtualHostSettings.describe(vhost))
                .put(VirtualHostSettings.PROTECTED, vhost.settings().flag(VirtualHostSettings.PROTECTED))
                .put("tracing", vhost.settings().flag("tracing"))
                .put(
                        "cluster_state",
                        FieldTable.builder()
                                .put(BrokerNode.NODE_NAME, "running")
                                .build())
                .putAll(stats.depth(request, vhost, vhost.queues().all()))
                .put("message_stats", stats.of(request, vhost.traffic()))
                .build();
    }
}
