package mqsh.server.http;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.ChannelPipeline;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import mqsh.server.net.BrokerLoop;
import org.jspecify.annotations.Nullable;

/** What a broker's HTTP and HTTPS connections share: the settings and the endpoints. */
public final class HttpServer {
    private final BrokerLoop loop;
    private final HttpSettings settings;
    private final Function<String, @Nullable Endpoint> factory;
    private final Map<String, Endpoint> endpoints = new HashMap<>();

    /** {@code factory} creates the endpoint for the first segment of a path, which is empty for {@code /}. */
    public HttpServer(BrokerLoop loop, HttpSettings settings, Function<String, @Nullable Endpoint> factory) {
        this.loop = loop;
        this.settings = settings;
        this.factory = factory;
    }

    public void serve(ChannelPipeline pipeline) {
        HttpConnection.install(pipeline, loop, new OriginGuard(settings), this::endpointAt);
    }

    /** An endpoint is created for its first request, so that an unused one does not slow the broker's start. */
    private Endpoint endpointAt(String segment) {
        return requireNonNullElse(
                endpoints.computeIfAbsent(segment, factory), call -> call.respond(Responses.notFound()));
    }
}
