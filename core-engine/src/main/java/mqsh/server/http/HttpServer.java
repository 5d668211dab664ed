package mqsh.server.http;

import io.netty.channel.ChannelPipeline;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import mqsh.server.net.BrokerLoop;

/** What a broker's HTTP and HTTPS connections share: the settings and the endpoints. */
public final class HttpServer {
    private final BrokerLoop loop;
    private final HttpSettings settings;
    private final Map<String, InetSocketAddress> listeners = new ConcurrentSkipListMap<>();
    private final Map<String, Endpoint> endpoints = new HashMap<>();

    public HttpServer(BrokerLoop loop, HttpSettings settings) {
        this.loop = loop;
        this.settings = settings;
    }

    /** From any thread: tells the management API of one of the broker's listeners. */
    public void announce(String scheme, InetSocketAddress address) {
        listeners.put(scheme, address);
    }

    public void serve(ChannelPipeline pipeline) {
        HttpConnection.install(pipeline, loop, new Guard(settings), this::endpointAt);
    }

    /** By the first segment of the path, which is empty for {@code /}. An endpoint loads with its first request. */
    private Endpoint endpointAt(String segment) {
        return switch (segment) {
            case "api" -> shared(segment, () -> new ManagementEndpoint(listeners, settings.notices()));
            default -> call -> call.respond(Responses.notFound());
        };
    }

    private Endpoint shared(String segment, Supplier<Endpoint> create) {
        return endpoints.computeIfAbsent(segment, unused -> create.get());
    }
}
