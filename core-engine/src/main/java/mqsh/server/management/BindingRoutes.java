package mqsh.server.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.entity.Binding;

/** Listing, adding and removing bindings. Listings include each queue's implicit binding to the default exchange. */
final class BindingRoutes {
    private static final String BETWEEN = "bindings/:vhost/e/:source/:type/:destination";
    private static final Comparator<Binding> ORDER = Comparator.comparing(Binding::source)
            .thenComparing(Binding::routingKey)
            .thenComparing(Binding::destination);

    /**
     * The result of the last search, by properties key, so that deleting all bindings between two ends is not
     * quadratic.
     */
    private Map<String, Binding> lastSearched = Map.of();

    void addTo(Routes routes) {
        routes.open(Role.MANAGEMENT)
                .get(
                        "bindings bindings/:vhost",
                        request -> list(
                                request,
                                vhost ->
                                        vhost.exchanges().all().stream().flatMap(source -> from(vhost, source.name()))))
                .get(
                        "queues/:vhost/:queue/bindings",
                        request -> list(request, vhost -> toQueue(vhost, request.name("queue"))))
                .get(
                        "exchanges/:vhost/:exchange/bindings/source",
                        request -> list(request, vhost -> from(vhost, request.exchangeName("exchange"))))
                .get(
                        "exchanges/:vhost/:exchange/bindings/destination",
                        request -> list(
                                request,
                                vhost -> vhost.bindings().toExchange(request.exchangeName("exchange")).stream()))
                .get(BETWEEN, request -> list(request, vhost -> between(request)))
                .post(BETWEEN, BindingRoutes::bind)
                .get(
                        BETWEEN + "/:key",
                        request -> request.show(describe(new InVhost<>(request.vhost(), keyed(request)))))
                .delete(BETWEEN + "/:key", request -> {
                    Binding binding = keyed(request);
                    request.declare(as -> as.unbind(binding));
                    return Routes.done();
                });
    }

    private static HttpResponse list(ApiRequest request, Function<VirtualHost, Stream<Binding>> bindings) {
        return request.list(bindings, ORDER, BindingRoutes::describe);
    }

    private static Stream<Binding> from(VirtualHost vhost, String exchange) {
        return exchange.isEmpty()
                ? vhost.queues().all().stream().map(queue -> implicit(queue.name()))
                : vhost.bindings().from(exchange).stream();
    }

    private static Stream<Binding> toQueue(VirtualHost vhost, String queue) {
        return vhost.queues().find(queue) == null
                ? Stream.empty()
                : Stream.concat(Stream.of(implicit(queue)), vhost.bindings().toQueue(queue).stream());
    }

    private static Binding implicit(String queue) {
        return Binding.toQueue("", queue, queue);
    }

    private static Stream<Binding> between(ApiRequest request) {
        Binding ends = inPath(request, "", FieldTable.EMPTY);
        Stream<Binding> arriving = ends.toExchange()
                ? request.vhost().bindings().toExchange(ends.destination()).stream()
                : toQueue(request.vhost(), ends.destination());
        return arriving.filter(binding -> binding.source().equals(ends.source()));
    }

    private static Binding inPath(ApiRequest request, String routingKey, FieldTable arguments) {
        boolean toExchange = ApiRequest.found(Map.of("e", true, "q", false).get(request.name("type")));
        String destination = toExchange ? request.exchangeName("destination") : request.name("destination");
        return new Binding(request.exchangeName("source"), destination, toExchange, routingKey, arguments);
    }

    private static HttpResponse bind(ApiRequest request) {
        DefinitionFields body = request.body();
        Binding binding = inPath(request, body.text("routing_key", ""), body.table("arguments"));
        request.declare(as -> as.bind(binding));
        HttpResponse response = Routes.stored(false);
        response.headers()
                .set(
                        HttpHeaderNames.LOCATION,
                        (escape(binding.destination()) + "/" + escape(propertiesKey(binding))).replace("+", "%20"));
        return response;
    }

    /** Clients differ in whether they escape the key once more for the path, and RabbitMQ takes both. */
    private Binding keyed(ApiRequest request) {
        String key = request.name("key");
        Binding known = lastSearched.get(key);
        if (known == null
                || !known.equals(inPath(request, known.routingKey(), known.arguments()))
                || !request.vhost().bindings().contains(known)
                // A binding added since the search may have this key as its escaped form.
                || (key.matches("(?s).*[%+~].*") && !propertiesKey(known).equals(key))) {
            lastSearched = new HashMap<>();
            between(request).forEach(binding -> {
                lastSearched.putIfAbsent(binding.routingKey() + argumentsKey(binding), binding);
                lastSearched.put(propertiesKey(binding), binding);
            });
        }
        return ApiRequest.found(lastSearched.get(key));
    }

    private static FieldTable describe(InVhost<Binding> binding) {
        return binding.row(binding.value().toTable())
                .put("properties_key", propertiesKey(binding.value()))
                .build();
    }

    /** RabbitMQ's {@code properties_key}, which tells apart the bindings with the same source and destination. */
    private static String propertiesKey(Binding binding) {
        String key = escape(binding.routingKey()) + argumentsKey(binding);
        return key.isEmpty() ? "~" : key;
    }

    private static String argumentsKey(Binding binding) {
        if (binding.arguments().isEmpty()) {
            return "";
        }
        long hash = UUID.nameUUIDFromBytes(
                        new FieldWriter().table(binding.arguments()).toBytes())
                .getLeastSignificantBits();
        return "~" + Long.toUnsignedString(hash, Character.MAX_RADIX);
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("*", "%2A");
    }
}
