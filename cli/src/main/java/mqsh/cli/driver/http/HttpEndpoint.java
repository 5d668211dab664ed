package mqsh.cli.driver.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP with a login. Of several hosts it uses the first that answers. It follows no redirect, so the login goes to no other host. */
public final class HttpEndpoint {
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final Duration WHOLE_ANSWER = Duration.ofMinutes(30);

    /** What a request changes, which decides what a lost answer means. */
    public enum Effect {
        NONE,
        REPEATABLE,
        ONCE
    }

    /**
     * One request.
     *
     * @param path from the root of the host, already encoded
     */
    public record Request(
            String method,
            String path,
            Map<String, String> headers,
            @Nullable JsonNode body,
            Effect effect) {}

    private final BrokerUrl url;
    private final Target target;
    private final HostOrder order;
    private final WebClient client;
    private final boolean ownLogin;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The target gives the TLS files and the time to connect. */
    public HttpEndpoint(BrokerUrl url, Target target, Environment environment, HostOrder order) {
        this(url, Map.of(), target, environment, order);
    }

    /** The headers go with every request, and an {@code Authorization} among them replaces the URL's login. */
    public HttpEndpoint(
            BrokerUrl url, Map<String, String> headers, Target target, Environment environment, HostOrder order) {
        if (!List.of("http", "https").contains(url.scheme()) || url.hosts().isEmpty()) {
            throw new UsageException("the management API's URL must begin with http:// or https://. Check --api");
        }
        this.url = url;
        this.order = order;
        this.target = target;
        this.client = new WebClient(url.scheme().equals("https"), target.tls(), environment);
        // RabbitMQ offers no JSON at some paths, such as a user's limits.
        this.headers.put("Accept", "application/json, */*;q=0.1");
        this.headers.putAll(headers);
        this.ownLogin = this.headers.containsKey("Authorization");
        HeaderOptions.addLogin(url, this.headers);
    }

    /** Whether requests carry the URL's user and password, and not a token. */
    public boolean logsInByUrl() {
        return !ownLogin;
    }

    public BrokerUrl url() {
        return url;
    }

    /**
     * Makes one request. One that may have arrived goes to another host too only if that cannot repeat its effect.
     *
     * @param name of the API, for failures
     * @param timeout caps the time to connect and the time to answer; null for the usual ones
     */
    public WebResponse send(String name, Request request, @Nullable Duration timeout) {
        List<Failure> doubts = new ArrayList<>();
        try {
            return order.first(url.hosts(), host -> sendTo(host, name, request, timeout, doubts));
        } catch (Failure failure) {
            throw doubts.isEmpty() || !(failure instanceof UnreachableException) ? failure : doubts.get(0);
        }
    }

    private WebResponse sendTo(
            BrokerUrl.Host host, String name, Request request, @Nullable Duration timeout, List<Failure> doubts) {
        WebClient.Timeouts timeouts = timeout == null
                ? new WebClient.Timeouts(target.connectTimeout(), SILENCE, WHOLE_ANSWER)
                : new WebClient.Timeouts(timeout, target.connectTimeout(), WHOLE_ANSWER);
        try {
            return client.send(host, encoded(request), timeouts.capped());
        } catch (NoAnswerException e) {
            if (e.mayHaveArrived() && request.effect() != Effect.NONE) {
                Failure doubt = new InDoubtException(
                        name + " did not answer (" + Causes.reason(e)
                                + "), so the change may or may not have been made",
                        e);
                if (request.effect() == Effect.ONCE) {
                    throw doubt;
                }
                doubts.add(doubt);
            }
            throw new CannotConnectException(name, e).and("If the API is elsewhere, name it with --api URL");
        }
    }

    private WebRequest encoded(Request request) {
        Map<String, String> all = new HashMap<>(headers);
        all.putAll(request.headers());
        JsonNode body = request.body();
        if (body != null) {
            all.put("Content-Type", "application/json");
        }
        return new WebRequest(
                request.method(),
                request.path(),
                all,
                body == null ? null : body.toString().getBytes(UTF_8),
                request.effect() != Effect.ONCE);
    }
}
