package mqsh.server.web;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import mqsh.broker.BrokerNode;
import mqsh.broker.DefinitionsExport;
import mqsh.broker.error.BrokerException;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.Responses;
import mqsh.server.http.Role;
import mqsh.server.stomp.Prefixes;
import mqsh.topology.Topology;
import mqsh.topology.graph.Graph;
import mqsh.topology.graph.GraphSvg;

/** The page at {@code /} and its parts under {@code /page}. The graph and the messages need a login. */
final class PageEndpoint implements Endpoint {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final PageMessages messages;

    PageEndpoint(Prefixes prefixes) {
        messages = new PageMessages(prefixes);
    }

    @Override
    public void serve(HttpCall call) {
        FullHttpResponse response = switch (String.join("/", call.path())) {
            case "" -> file("index.html", "text/html");
            case "page/page.js" -> file("page.js", "text/javascript");
            case "page/page.css" -> file("page.css", "text/css");
            case "page/graph.svg" -> graph(call);
            case "page/look" -> asClient(call, messages::look);
            case "page/take" -> asClient(call, messages::take);
            case "page/stop" -> asClient(call, messages::stop);
            default -> Responses.notFound();
        };
        response.headers().set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY);
        call.respond(response);
    }

    /** Only a POST, which following a link never is. */
    private static FullHttpResponse asClient(HttpCall call, BiFunction<HttpCall, Client, FieldTable> work) {
        User user = call.loginOrGuest();
        if (!call.head().method().equals(HttpMethod.POST)) {
            return Responses.error(METHOD_NOT_ALLOWED, "this path takes POST");
        } else if (user == null) {
            return Responses.notAuthorised("Login failed");
        }
        try {
            return Responses.json(call.asClient(user, vhostName(call), client -> work.apply(call, client)));
        } catch (BrokerException | InvalidValueException refusal) {
            return Responses.error(BAD_REQUEST, String.valueOf(refusal.getMessage()));
        }
    }

    private static String vhostName(HttpCall call) {
        return requireNonNullElse(call.query("vhost"), BrokerNode.DEFAULT_VHOST);
    }

    /** A refusal carries no challenge, since the page has a login form of its own. */
    private static FullHttpResponse graph(HttpCall call) {
        BrokerNode broker = call.loop().broker();
        User user = call.loginOrGuest();
        String name = vhostName(call);
        VirtualHost vhost = broker.findVirtualHost(name);
        if (user == null
                || vhost == null
                || !Role.MANAGEMENT.isHeldBy(user)
                || broker.users().permission(user.name(), name) == null) {
            return Responses.notAuthorised("The graph needs a user with the management tag in this virtual host");
        }
        // The page asks every few seconds, so a graph that could not be drawn is not built either.
        long parts = vhost.queues().all().size()
                + vhost.exchanges().all().stream()
                        .mapToLong(exchange -> (exchange.isReserved() ? 0L : 1L)
                                + vhost.bindings().from(exchange.name()).size())
                        .sum();
        if (parts > GraphSvg.MAX_PARTS) {
            return Responses.error(BAD_REQUEST, "Too large to draw. To see a part of it, use mqsh topology show.");
        }
        Map<String, Graph.Depth> depths = new HashMap<>();
        for (MessageQueue queue : vhost.queues().all()) {
            QueueCounts counts = queue.counts();
            depths.put(
                    queue.name(),
                    new Graph.Depth(
                            (long) counts.ready() + counts.unacknowledged(),
                            queue.consumers().size()));
        }
        Topology topology = Topology.of(DefinitionsExport.of(vhost).withDefaultVhost(name), name);
        return Responses.of(
                OK, "image/svg+xml", GraphSvg.render(Graph.of(topology, depths)).getBytes(UTF_8));
    }

    private static FullHttpResponse file(String name, String type) {
        try (InputStream in = requireNonNull(PageEndpoint.class.getResourceAsStream(name), name)) {
            return Responses.of(OK, type + "; charset=UTF-8", in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
