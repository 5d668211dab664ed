package mqsh.server.management;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import mqsh.model.account.User;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import org.jspecify.annotations.Nullable;

/** The paths below /api. In a pattern, {@code :name} takes any segment; the first pattern that fits wins. */
final class Routes {
    interface Handler {
        HttpResponse answer(ApiRequest request);
    }

    private record Route(HttpMethod method, List<String> pattern, Role role, Handler handler) {
        @Nullable
        Map<String, String> match(List<String> path) {
            if (path.size() != pattern.size()) {
                return null;
            }
            Map<String, String> names = new HashMap<>();
            for (int i = 0; i < path.size(); i++) {
                if (pattern.get(i).startsWith(":")) {
                    names.put(pattern.get(i).substring(1), path.get(i));
                } else if (!pattern.get(i).equals(path.get(i))) {
                    return null;
                }
            }
            return names;
        }
    }

    /** Adds the routes that need one role. {@code paths} may hold several patterns, separated by spaces. */
    final class Group {
        private final Role role;

        private Group(Role role) {
            this.role = role;
        }

        Group get(String paths, Handler handler) {
            return add(HttpMethod.GET, paths, handler);
        }

        Group put(String paths, Handler handler) {
            return add(HttpMethod.PUT, paths, handler);
        }

        Group post(String paths, Handler handler) {
            return add(HttpMethod.POST, paths, handler);
        }

        Group delete(String paths, Handler handler) {
            return add(HttpMethod.DELETE, paths, handler);
        }

        private Group add(HttpMethod method, String paths, Handler handler) {
            for (String path : paths.split(" ", -1)) {
                routes.add(new Route(method, List.of(("api/" + path).split("/")), role, handler));
            }
            return this;
        }
    }

    private final List<Route> routes = new ArrayList<>();
    private final SortCache sortCache = new SortCache();

    Group open(Role role) {
        return new Group(role);
    }

    /** The answer to a PUT. */
    static HttpResponse stored(boolean existed) {
        return Responses.empty(existed ? HttpResponseStatus.NO_CONTENT : HttpResponseStatus.CREATED);
    }

    /** The answer to a DELETE. */
    static HttpResponse removed(boolean existed) {
        return existed ? done() : Responses.notFound();
    }

    static HttpResponse done() {
        return Responses.empty(HttpResponseStatus.NO_CONTENT);
    }

    HttpResponse answer(HttpCall call, User user) {
        Role.MANAGEMENT.require(user);
        HttpMethod method = call.head().method().equals(HttpMethod.HEAD)
                ? HttpMethod.GET
                : call.head().method();
        Set<String> allowed = new TreeSet<>();
        for (Route route : routes) {
            Map<String, String> names = route.match(call.path());
            if (names != null && route.method().equals(method)) {
                route.role().require(user);
                return route.handler().answer(new ApiRequest(call, user, names, sortCache));
            } else if (names != null) {
                allowed.add(route.method().name());
            }
        }
        if (allowed.isEmpty()) {
            return Responses.notFound();
        }
        HttpResponse response = Responses.error(HttpResponseStatus.METHOD_NOT_ALLOWED, "this path takes " + allowed);
        response.headers().set(HttpHeaderNames.ALLOW, String.join(", ", allowed));
        return response;
    }
}
