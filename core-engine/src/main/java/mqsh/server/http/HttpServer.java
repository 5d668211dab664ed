package mqsh.server.http;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.ChannelPipeline;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import mqsh.server.net.BrokerLoop;
import org.jspecify.annotations.Nullable;

/** What a broker's HTTP and HTTPS connections share: the settings and the endpoints. */
public final class HttpServer {
    private final BrokerLoop loop;
    private final HttpSettings settings;
    private final Function<String, @Nullable Endpoint> others;
    private final Map<String, InetSocketAddress> listeners = new ConcurrentSkipListMap<>();
    private final Map<String, Endpoint> endpoints = new HashMap<>();

    /** {@code others} makes the endpoint for a first segment other than {@code api}, or gives null. */
    public HttpServer(BrokerLoop loop, HttpSettings settings, Function<String, @Nullable Endpoint> others) {
        this.others = others;
        this.loop = loop;
        this.settings = settings;
    }

    /** From any thread: tells the management API of one of the broker's listeners. */
    public void announce(String scheme, InetSocketAddress address) {
        listeners.put(scheme, address);
    }

    public void serve(ChannelPipeline pipeline) {
        HttpConnection.install(pipeline, loop, new OriginGuard(settings), this::endpointAt);
    }

    /** By the first segment of the path, which is empty for {@code /}. An endpoint loads with its first request. */
    private Endpoint endpointAt(String segment) {
        return requireNonNullElse(
                endpoints.computeIfAbsent(segment, this::create), call -> call.respond(Responses.notFound()));
    }

    private @Nullable Endpoint create(String segment) {
        return segment.equals("api") ? new ManagementEndpoint(listeners, settings) : others.apply(segment);
    }
}
