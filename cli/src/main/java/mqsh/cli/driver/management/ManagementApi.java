package mqsh.cli.driver.management;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.driver.http.HttpEndpoint;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Json;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * RabbitMQ's management API. Build paths with {@link #path}: {@code api.get(path("queues", api.vhost(), name))}. HTTP
 * 404 throws {@link NotFoundException}, and 400, 401 and 403 {@link RefusedException}. No answer throws {@link
 * UnreachableException}, or {@link InDoubtException} if a change may have been made.
 */
public final class ManagementApi {
    /** A query that has the queues count their messages now, where statistics would be seconds old. */
    public static final String LIVE_TOTALS = "?disable_stats=true&enable_queue_totals=true";

    /** The collections whose paths go on with a virtual host. */
    private static final Set<String> IN_A_VHOST =
            Set.of("queues", "exchanges", "bindings", "consumers", "policies", "operator-policies");

    /** The most that RabbitMQ gives at once. */
    private static final int PAGE_SIZE = 500;

    /** How long a command that can do without the API waits to connect to it. */
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    private final HttpEndpoint endpoint;
    private final String vhost;
    private final String root;
    private final @Nullable Duration timeout;
    private final Set<String> openVhosts = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String user;

    public ManagementApi(HttpEndpoint endpoint, String vhost) {
        this(endpoint, vhost, null);
    }

    private ManagementApi(HttpEndpoint endpoint, String vhost, @Nullable Duration timeout) {
        this.endpoint = endpoint;
        this.vhost = vhost;
        this.timeout = timeout;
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

    /** The same API, as if another virtual host had been chosen. */
    public ManagementApi in(String otherVhost) {
        return new ManagementApi(endpoint, otherVhost, timeout);
    }

    /** Fails unless the chosen virtual host exists and is open to the login. Some listings would just be empty. */
    public void requireOpenVhost() {
        if (find(path("exchanges", vhost, "amq.direct") + "?disable_stats=true").isEmpty()) {
            throw new NotFoundException(
                    "no virtual host '" + vhost + "' in " + name() + ". List them: mqsh vhost list");
        }
    }

    /** The login that requests carry. */
    public String user() {
        String known = user;
        if (known == null) {
            known = endpoint.logsInByUrl()
                    ? requireNonNullElse(endpoint.url().user(), "")
                    : get("whoami").path("name").asText();
            user = known;
        }
        return known;
    }

    /** Whether a request that one host leaves unanswered can go to another. */
    public boolean hasSeveralHosts() {
        return endpoint.url().hosts().size() > 1;
    }

    /** The product and version of the broker behind this API. */
    public ServerIdentity identity() {
        return ServerIdentity.of(get("overview?columns=product_name,rabbitmq_version,lavinmq_version"));
    }

    public Policies policies(String inVhost) {
        return new Policies(listPolicies(inVhost, false), listPolicies(inVhost, true));
    }

    public List<Policy> listPolicies(String inVhost, boolean operator) {
        return get(path(operator ? "operator-policies" : "policies", inVhost))
                .valueStream()
                .map(row -> Policy.fromTable(Json.table(row)))
                .toList();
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

    /** As {@link #get}, for what only a user with this tag may see. */
    public JsonNode getWithTag(String path, String what, String tag) {
        return findIfAllowed(path).orElseGet(() -> {
            if (statusOf(path.split("\\?", 2)[0]) == 404) {
                return get(path);
            }
            throw lacksTag(what, tag);
        });
    }

    /**
     * The refusal for a missing user tag. A wrong password gets the same HTTP status, so this checks the login first.
     */
    public Failure lacksTag(String what, String tag) {
        return new RefusedException("user '" + get("whoami").path("name").asText() + "' may not see " + what
                + ", which needs the tag " + tag);
    }

    /** The answer of a health check, which RabbitMQ sends with HTTP 503 when it fails. */
    public JsonNode health(String check) {
        String path = "health/checks/" + check;
        JsonNode answer = endpoint.send(
                        name(),
                        new HttpEndpoint.Request("GET", root + path, Map.of(), null, HttpEndpoint.Effect.NONE),
                        timeout)
                .json();
        return answer.has("status") ? answer : get(path);
    }

    /** As {@link #get}, but empty if it is not found. */
    public Optional<JsonNode> find(String path) {
        try {
            return Optional.of(get(path));
        } catch (NotFoundException failure) {
            return Optional.empty();
        }
    }

    /** Also empty if the login may not see it. */
    public Optional<JsonNode> findIfAllowed(String path) {
        try {
            return find(path);
        } catch (RefusedException failure) {
            return Optional.empty();
        }
    }

    /** Every row of a listing, whether or not the broker pages it. */
    public List<JsonNode> list(String path) {
        return list(path, true);
    }

    /** The same for a costly listing. It asks for all rows first, and pages only if the broker insists. */
    public List<JsonNode> listAtOnce(String path) {
        return unpaged(path).orElseGet(() -> list(path, false));
    }

    /** Empty where the broker gives only pages. */
    private Optional<List<JsonNode>> unpaged(String path) {
        return findIfAllowed(path)
                .filter(JsonNode::isArray)
                .map(rows -> rows.valueStream().toList());
    }

    /** RabbitMQ makes the whole listing anew for each page, so reading many pages takes quadratic time. */
    private List<JsonNode> list(String path, boolean mayStopPaging) {
        List<JsonNode> rows = new ArrayList<>();
        for (int page = 1; ; page++) {
            // RabbitMQ 4 fails when asked for a page of virtual hosts.
            JsonNode reply = get(
                    path.equals("vhosts")
                            ? path
                            : path + (path.contains("?") ? "&" : "?") + "page=" + page + "&page_size=" + PAGE_SIZE);
            JsonNode items = reply.isArray() ? reply : reply.path("items");
            if (!items.isArray()) {
                throw notTheApi("something that is no listing");
            }
            items.forEach(rows::add);
            if (items.isEmpty() || page >= reply.path("page_count").asInt()) {
                return rows;
            }
            Optional<List<JsonNode>> all = mayStopPaging && page == 1 ? unpaged(path) : Optional.empty();
            // An unpaged listing with fewer rows may have been truncated.
            if (all.isPresent()
                    && all.get().size() >= reply.path("filtered_count").asInt(Integer.MAX_VALUE)) {
                return all.get();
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
        WebResponse response = send(method, path, headers, body);
        JsonNode reply = response.json();
        int status = response.status();
        if (status / 100 == 2 && (response.body().length == 0 || !reply.isMissingNode())) {
            return reply;
        }
        throw failureOf(method, path, response);
    }

    /** The failure that an unsuccessful answer stands for. */
    public Failure failureOf(String method, String path, WebResponse response) {
        JsonNode reply = response.json();
        int status = response.status();
        String[] segments = path.split("\\?", 2)[0].split("/", -1);
        if (status == 404 && segments.length > 1 && IN_A_VHOST.contains(segments[0])) {
            requireAccess(BrokerUrl.decode(segments[1]));
        }
        String what = BrokerUrl.decode(String.join("/", segments));
        String reason = reasonIn(reply, status);
        boolean changes = !method.equals("GET");
        if (changes && (status == 502 || status == 504)) {
            return new InDoubtException("a gateway before " + name() + " answered HTTP " + status
                    + ", so the change may or may not have been made");
        }
        return switch (status) {
            case 404 ->
                new NotFoundException(name() + (reason.startsWith("no ") ? " has " + reason : " has no " + what)
                        + ". Check the name and the virtual host");
            case 401, 403 ->
                new RefusedException(name() + " refused the login for " + what + " (" + reason
                                + "). Check the password, and that the user has the tag and permissions for it")
                        .and(
                                wantsToken(response, reason)
                                        ? "If it takes only tokens: --http-header 'Authorization: Bearer TOKEN'"
                                        : "");
            case 400, 405, 406, 409, 412, 413 -> new RefusedException(name() + " refused " + what + ": " + reason);
            case 501 -> new UnsupportedException(name() + " cannot do that: " + reason);
            default ->
                reply.has("reason") || (changes && status == 500)
                        ? new UnexpectedException(name() + " failed on " + what + ": " + reason)
                        : notTheApi("HTTP " + status + " and no JSON");
        };
    }

    /** The answer as it is, whatever its status. */
    public WebResponse send(String method, String path, Map<String, String> headers, @Nullable JsonNode body) {
        HttpEndpoint.Effect effect = switch (method) {
            case "GET" -> HttpEndpoint.Effect.NONE;
            case "PUT" -> HttpEndpoint.Effect.REPEATABLE;
            default -> HttpEndpoint.Effect.ONCE;
        };
        return endpoint.send(name(), new HttpEndpoint.Request(method, root + path, headers, body, effect), timeout);
    }

    /** RabbitMQ 4.3 answers 404 for a virtual host that the user may not enter, which must not pass for "there is none". */
    private void requireAccess(String inVhost) {
        if (openVhosts.contains(inVhost) || statusOf(path("exchanges", inVhost, "amq.direct")) != 404) {
            openVhosts.add(inVhost);
            return;
        }
        // Only an administrator may ask whether it exists.
        int status = statusOf(path("vhosts", inVhost));
        if (status != 404) {
            throw new RefusedException(name() + " does not let user '" + user() + "' into virtual host '" + inVhost
                    + "'. Check " + (status == 200 ? "" : "its name, and ") + "that the user has permissions there");
        }
    }

    private int statusOf(String path) {
        return send("GET", path + "?disable_stats=true", Map.of(), null).status();
    }

    private boolean wantsToken(WebResponse response, String reason) {
        return endpoint.logsInByUrl()
                && (response.header("WWW-Authenticate").orElse("").startsWith("Bearer")
                        || reason.contains("basic auth disabled"));
    }

    private static String reasonIn(JsonNode reply, int status) {
        return Stream.of(reply.path("reason"), reply.path("error"))
                .map(said -> said.isContainerNode()
                        ? said.toString()
                        : said.asText("").strip())
                .filter(said -> !said.isEmpty())
                .findFirst()
                .orElse("HTTP " + status + ", without a reason; the broker's log may have one")
                .replaceAll("\\s*\n\\s*", ": ");
    }

    private Failure notTheApi(String answer) {
        return new UnreachableException(name() + " answered with " + answer + ". Check --api");
    }
}
