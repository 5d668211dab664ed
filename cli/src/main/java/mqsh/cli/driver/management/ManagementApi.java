package mqsh.cli.driver.management;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/**
 * RabbitMQ's management API. Build paths with {@link #path}: {@code api.get(path("queues", api.vhost(), name))}. A 404
 * is exit 4, a 400, 401 or 403 exit 6, and no answer exit 5, or 8 if a change may have been made.
 */
public final class ManagementApi {
    /** A query that has the queues count their messages now, where statistics would be seconds old. */
    public static final String LIVE_TOTALS = "?disable_stats=true&enable_queue_totals=true";

    /** Even so, RabbitMQ's quorum queues report their unacknowledged messages only every five seconds. */
    public static final Duration QUORUM_REPORT_INTERVAL = Duration.ofMillis(5_500);

    /** The most that RabbitMQ gives at once. */
    private static final int PAGE_SIZE = 500;

    /** How long a command that can do without the API waits to connect to it. */
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    private final HttpEndpoint endpoint;
    private final String vhost;
    private final String root;
    private final @Nullable Duration patience;

    public ManagementApi(HttpEndpoint endpoint, String vhost) {
        this(endpoint, vhost, null);
    }

    private ManagementApi(HttpEndpoint endpoint, String vhost, @Nullable Duration patience) {
        this.endpoint = endpoint;
        this.vhost = vhost;
        this.patience = patience;
        this.root = endpoint.url().path().replaceFirst("(/api)?/*$", "") + "/api/";
    }

    /** The segments, each percent-encoded, joined by slashes. */
    public static String path(String... segments) {
        return Arrays.stream(segments).map(BrokerUrl::encode).collect(Collectors.joining("/"));
    }

    /** The virtual host that the user chose. */
    public String vhost() {
        return vhost;
    }

    /** The login that requests carry. */
    public String user() {
        return requireNonNullElse(endpoint.url().user(), "");
    }

    public String name() {
        return "the management API at " + endpoint.url();
    }

    /** The same API for a caller that can do without it, and so gives up sooner on a port that does not answer. */
    public ManagementApi briefly() {
        return new ManagementApi(endpoint, vhost, BRIEFLY);
    }

    /**
     * Reads one thing, or a listing that is not paged.
     *
     * @param path may end in a query
     */
    public JsonNode get(String path) {
        return request("GET", path, Map.of(), null);
    }

    /** Empty where {@link #get} would end with exit 4. */
    public Optional<JsonNode> find(String path) {
        try {
            return Optional.of(get(path));
        } catch (Failure failure) {
            if (failure.is(ExitCode.NOT_FOUND)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Every row of a listing, whether or not the broker pages it. */
    public List<JsonNode> list(String path) {
        List<JsonNode> rows = new ArrayList<>();
        for (int page = 1; ; page++) {
            JsonNode reply = get(path + (path.contains("?") ? "&" : "?") + "page=" + page + "&page_size=" + PAGE_SIZE);
            JsonNode items = reply.isArray() ? reply : reply.path("items");
            if (!items.isArray()) {
                throw notTheApi("something that is no listing");
            }
            items.forEach(rows::add);
            if (items.isEmpty() || page >= reply.path("page_count").asInt()) {
                return rows;
            }
        }
    }

    public void put(String path, JsonNode body) {
        request("PUT", path, Map.of(), body);
    }

    public JsonNode post(String path, JsonNode body) {
        return request("POST", path, Map.of(), body);
    }

    public void delete(String path) {
        request("DELETE", path, Map.of(), null);
    }

    /** Returns the reply, which is a missing node if it had no body. */
    public JsonNode request(String method, String path, Map<String, String> headers, @Nullable JsonNode body) {
        HttpEndpoint.Effect effect = switch (method) {
            case "GET" -> HttpEndpoint.Effect.NONE;
            case "PUT" -> HttpEndpoint.Effect.REPEATABLE;
            default -> HttpEndpoint.Effect.ONCE;
        };
        HttpEndpoint.Response response =
                endpoint.send(name(), new HttpEndpoint.Request(method, root + path, headers, body, effect), patience);
        JsonNode reply = response.json();
        if (response.status() / 100 == 2 && (response.body().isEmpty() || !reply.isMissingNode())) {
            return reply;
        }
        String what = BrokerUrl.decode(path.split("\\?", 2)[0]);
        String reason =
                reply.path("reason").asText("HTTP " + response.status()).strip().replaceAll("\\s*\n\\s*", ": ");
        throw switch (response.status()) {
            case 404 -> Failure.notFound(name() + " has no " + what + ". Check the name and the virtual host");
            case 401, 403 ->
                Failure.refused(name() + " refused the login for " + what + " (" + reason
                        + "). Check the password, and that the user has the tag and permissions for it");
            case 400, 405, 406, 409, 412, 413 -> Failure.refused(name() + " refused " + what + ": " + reason);
            case 501 -> Failure.unsupported(name() + " cannot do that: " + reason);
            default ->
                reply.has("reason")
                        ? new Failure(ExitCode.OTHER, name() + " failed on " + what + ": " + reason)
                        : notTheApi("HTTP " + response.status() + " and no JSON");
        };
    }

    private Failure notTheApi(String answer) {
        return new Failure(ExitCode.UNREACHABLE, name() + " answered with " + answer + ". Check --api");
    }
}
