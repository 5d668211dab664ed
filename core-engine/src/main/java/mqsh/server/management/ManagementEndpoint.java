package mqsh.server.management;

import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Supplier;
import mqsh.broker.BrokerNode;
import mqsh.broker.error.BrokerException;
import mqsh.model.InvalidValueException;
import mqsh.model.account.User;
import mqsh.server.http.Endpoint;
import mqsh.server.http.HttpCall;
import mqsh.server.http.HttpSettings;
import mqsh.server.http.Responses;

/** RabbitMQ's management API: logs the user in, finds the route, and answers a change only once it is on disk. */
public final class ManagementEndpoint implements Endpoint {
    private final Routes routes = new Routes();

    public ManagementEndpoint(Map<String, InetSocketAddress> listeners, HttpSettings settings) {
        MessageStats stats = new MessageStats();
        new NodeRoutes(listeners, stats).addTo(routes);
        new HealthRoutes(listeners, settings.certificates()).addTo(routes);
        new VhostRoutes(stats).addTo(routes);
        new QueueRoutes(stats).addTo(routes);
        new ConnectionRoutes(stats).addTo(routes);
        ExchangeRoutes.addTo(routes);
        new BindingRoutes().addTo(routes);
        MessageRoutes.addTo(routes);
        PolicyRoutes.addTo(routes);
        UserRoutes.addTo(routes);
        FaultRoutes.addTo(routes);
        PermissionRoutes.addTo(routes);
        DefinitionRoutes.addTo(routes, settings.notices());
        GlobalParameterRoutes.addTo(routes);
        LimitRoutes.addTo(routes);
        FeatureRoutes.addTo(routes);
    }

    /** Parsing makes several copies of a body, so the limit is lower than for a message over AMQP. */
    @Override
    public int maxBodyBytes(HttpCall call) {
        User user = call.login();
        return user != null && Role.MANAGEMENT.isHeldBy(user)
                ? Math.max(SMALL_BODY_BYTES, call.loop().broker().limits().messageBytes() / 2)
                : SMALL_BODY_BYTES;
    }

    @Override
    public void serve(HttpCall call) {
        User user = call.login();
        if (user == null) {
            call.respond(Responses.loginNeeded());
            return;
        }
        // Counts must include the dead-lettering and deliveries that this batch has set off.
        call.loop().broker().runPending();
        respond(call, () -> routes.answer(call, user));
    }

    private void respond(HttpCall call, Supplier<HttpResponse> route) {
        BrokerNode broker = call.loop().broker();
        long mark = broker.scheduler().longWork().mark();
        HttpResponse answer = answer(call, route);
        if (answer instanceof JsonSteps json) {
            new ChunkedResponse(call, json).start();
            return;
        }
        if (answer instanceof DeferredResponse late) {
            late.start(outcome -> broker.scheduler().soon(() -> respond(call, outcome)));
            return;
        }
        FullHttpResponse response = (FullHttpResponse) answer;
        if (call.head().method().equals(HttpMethod.GET) || response.status().code() >= 400) {
            call.respond(response);
            return;
        }
        call.respondWhenDurable(mark, response);
    }

    private static HttpResponse answer(HttpCall call, Supplier<HttpResponse> route) {
        try {
            return route.get();
        } catch (InvalidValueException e) {
            return Responses.error(HttpResponseStatus.BAD_REQUEST, e.getMessage());
        } catch (BrokerException e) {
            String reason = e.getMessage();
            return switch (e.code()) {
                case NOT_FOUND -> Responses.error(HttpResponseStatus.NOT_FOUND, "Object Not Found", reason);
                case ACCESS_REFUSED, NOT_ALLOWED -> Responses.notAuthorised(reason);
                case RESOURCE_ERROR -> Responses.error(HttpResponseStatus.SERVICE_UNAVAILABLE, reason);
                default -> Responses.error(HttpResponseStatus.BAD_REQUEST, reason);
            };
        } finally {
            call.loop().broker().runPending();
        }
    }
}
