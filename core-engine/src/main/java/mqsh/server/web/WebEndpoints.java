package mqsh.server.web;

import mqsh.server.http.Endpoint;
import mqsh.server.stomp.Prefixes;
import org.jspecify.annotations.Nullable;

/** Finds the endpoint for the first segment of a path. */
public final class WebEndpoints {
    private WebEndpoints() {}

    public static @Nullable Endpoint at(String segment, Prefixes prefixes) {
        return switch (segment) {
            case "ws" -> new WebSocketEndpoint(prefixes);
            case "amq" -> new AjaxEndpoint();
            case "", "page" -> new PageEndpoint();
            default -> null;
        };
    }
}
