package mqsh.server;

import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import mqsh.server.ajax.AjaxEndpoint;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpSettings;
import mqsh.server.management.ManagementEndpoint;
import mqsh.server.page.BodyReader;
import mqsh.server.page.PageEndpoint;
import mqsh.server.stomp.Prefixes;
import mqsh.server.websocket.WebSocketEndpoint;
import org.jspecify.annotations.Nullable;

/** Creates the endpoint for the first segment of a path, or gives null if there is none. */
final class HttpEndpoints implements Function<String, @Nullable Endpoint> {
    private final HttpSettings settings;
    private final @Nullable Prefixes prefixes;
    private final @Nullable BodyReader bodyReader;
    private final Map<String, InetSocketAddress> listeners = new ConcurrentSkipListMap<>();

    HttpEndpoints(HttpSettings settings, @Nullable Prefixes prefixes, @Nullable BodyReader bodyReader) {
        this.bodyReader = bodyReader;
        this.settings = settings;
        this.prefixes = prefixes;
    }

    /** Tells the management API of one of the broker's listeners. Any thread may call it. */
    void announce(String scheme, InetSocketAddress address) {
        listeners.put(scheme, address);
    }

    @Override
    public @Nullable Endpoint apply(String segment) {
        return switch (segment) {
            case "api" -> new ManagementEndpoint(listeners, settings);
            case "ws" -> new WebSocketEndpoint(Prefixes.orSpring(prefixes));
            case "amq" -> new AjaxEndpoint();
            case "", "page" -> new PageEndpoint(bodyReader);
            default -> null;
        };
    }
}
