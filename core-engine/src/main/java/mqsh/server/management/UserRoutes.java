package mqsh.server.management;

import io.netty.handler.codec.http.HttpResponse;
import java.util.Set;
import java.util.stream.Collectors;
import mqsh.broker.access.Users;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.account.PasswordHash;
import mqsh.model.account.Permission;
import mqsh.model.account.User;

/** Users and their tags. */
final class UserRoutes {
    private UserRoutes() {}

    static void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get(
                        "whoami",
                        request -> request.show(FieldTable.builder()
                                .put("name", request.user().name())
                                .put("tags", FieldValue.ofTexts(request.user().tags()))
                                .put("is_internal_user", true)
                                .build()));
        routes.open(Role.ADMINISTRATOR)
                .get("users", request -> request.list(request.broker().users().all(), user -> describe(request, user)))
                .get(
                        "auth/hash_password/:password",
                        request -> request.show(FieldTable.builder()
                                .put(
                                        "ok",
                                        PasswordHash.of(request.name("password"))
                                                .base64())
                                .build()))
                .get("users/without-permissions", UserRoutes::withoutPermissions)
                .post("users/bulk-delete", request -> {
                    request.body().words("users").forEach(request.broker().users()::delete);
                    return Routes.done();
                })
                .get("users/:user", request -> request.show(describe(request, userIn(request))))
                .put("users/:user", UserRoutes::put)
                .delete(
                        "users/:user",
                        request -> Routes.removed(request.broker().users().delete(request.name("user"))));
    }

    static User userIn(ApiRequest request) {
        return ApiRequest.found(request.broker().users().find(request.name("user")));
    }

    private static HttpResponse withoutPermissions(ApiRequest request) {
        Users users = request.broker().users();
        Set<String> permitted =
                users.permissions().stream().map(Permission::user).collect(Collectors.toSet());
        return request.list(
                users.all().stream()
                        .filter(user -> !permitted.contains(user.name()))
                        .toList(),
                user -> describe(request, user));
    }

    private static HttpResponse put(ApiRequest request) {
        FieldTable body = request.namedBody(request.name("user"));
        if (body.get("tags") == null) {
            throw new InvalidValueException("'tags' is missing; it may be empty");
        }
        boolean hasPassword = body.get("password") != null;
        boolean hasHash = body.get("password_hash") != null;
        if (hasPassword && (hasHash || body.text("password") == null)) {
            throw new InvalidValueException("give either 'password' or 'password_hash', as text");
        }
        User user = User.fromTable(body);
        if (!user.password().isBase64()) {
            throw new InvalidValueException(
                    "'password_hash' is not Base64. For a password as it is typed, give 'password'");
        }
        Users users = request.broker().users();
        User old = users.find(user.name());
        users.put(old == null || hasPassword || hasHash ? user : new User(user.name(), old.password(), user.tags()));
        return Routes.stored(old != null);
    }

    private static FieldTable describe(ApiRequest request, User user) {
        return user.toTable().with("limits", request.broker().userLimits().of(user.name()));
    }
}
