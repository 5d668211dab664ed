package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.List;
import mqsh.broker.access.TopicAccess;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.account.Permission;
import mqsh.model.account.TopicPermission;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.server.http.Responses;
import org.jspecify.annotations.Nullable;

/** What users may do in virtual hosts: by the names of queues and exchanges, and by routing key on topic exchanges. */
final class PermissionRoutes {
    private static final String ONE = "permissions/:vhost/:user";
    private static final String TOPICS = "topic-permissions/:vhost/:user";

    private PermissionRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.ADMINISTRATOR)
                .get(
                        "permissions vhosts/:vhost/permissions users/:user/permissions",
                        request -> request.list(permissions(request), Permission::toTable))
                .get(
                        ONE,
                        request -> request.show(ApiRequest.found(find(request)).toTable()))
                .put(ONE, request -> {
                    boolean existed = find(request) != null;
                    request.broker().users().permit(Permission.fromTable(grant(request)));
                    return Routes.stored(existed);
                })
                .delete(
                        ONE,
                        request -> Routes.removed(
                                request.broker().users().revoke(request.name("user"), request.name("vhost"))))
                .get(
                        "topic-permissions vhosts/:vhost/topic-permissions users/:user/topic-permissions",
                        PermissionRoutes::listTopics)
                .get(TOPICS, request -> topics(request).isEmpty() ? Responses.notFound() : listTopics(request))
                .put(TOPICS, PermissionRoutes::putTopic)
                .delete(
                        TOPICS + " " + TOPICS + "/:exchange",
                        request ->
                                Routes.removed(request.broker().users().topics().revoke(topics(request))));
    }

    private static List<Permission> permissions(ApiRequest request) {
        checkPath(request);
        return request.broker().users().permissions().stream()
                .filter(granted -> request.selects("vhost", granted.vhost()) && request.selects("user", granted.user()))
                .toList();
    }

    private static List<Item<TopicPermission>> topics(ApiRequest request) {
        checkPath(request);
        TopicAccess topics = request.broker().users().topics();
        return (request.names().containsKey("user") ? topics.of(request.name("user")) : topics.all())
                .stream()
                        .filter(granted -> request.selects("vhost", granted.vhost())
                                && request.selects("exchange", granted.value().exchange()))
                        .toList();
    }

    private static HttpResponse listTopics(ApiRequest request) {
        return request.list(topics(request), Section.TOPIC_PERMISSIONS::toTable);
    }

    private static HttpResponse putTopic(ApiRequest request) {
        DefinitionFields body = new DefinitionFields(grant(request));
        boolean existed = !topics(request).isEmpty();
        request.broker()
                .users()
                .topics()
                .permit(
                        body.text("vhost"),
                        new TopicPermission(
                                body.text("user"), body.text("exchange"), body.text("write"), body.text("read")));
        return Routes.stored(existed);
    }

    private static @Nullable Permission find(ApiRequest request) {
        return request.broker().users().permission(request.name("user"), request.name("vhost"));
    }

    /** For an unknown user or virtual host, RabbitMQ answers a grant with 400, though a listing with 404. */
    private static FieldTable grant(ApiRequest request) {
        String user = request.name("user");
        String vhost = request.name("vhost");
        if (request.broker().users().find(user) == null || request.broker().findVirtualHost(vhost) == null) {
            throw new InvalidValueException("vhost_or_user_not_found");
        }
        return request.body().table().toBuilder()
                .put("user", user)
                .put("vhost", vhost)
                .build();
    }

    private static void checkPath(ApiRequest request) {
        if (request.names().containsKey("vhost")) {
            request.vhost();
        }
        if (request.names().containsKey("user")) {
            UserRoutes.userIn(request);
        }
    }
}
