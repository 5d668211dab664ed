package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.CookieManager;
import java.net.CookiePolicy;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.NoAnswerException;
import mqsh.cli.driver.http.WebClient;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.http.WebRequest;
import mqsh.cli.driver.http.WebResponse;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NoVhostsException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Daemons;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** One HTTP session with a servlet. */
final class ServletSession {
    private static final Executor REQUESTS =
            Executors.newCachedThreadPool(work -> Daemons.unstarted("mqsh-http", work));
    private static final Pattern REASON = Pattern.compile("\"reason\":\"([^\"]*)|<title>([^<]*)");

    private final Target target;
    private final BrokerUrl url;
    private final String scheme;
    private final Map<String, String> headers;
    private final WebClient http;
    private final CookieManager cookies = new CookieManager(null, CookiePolicy.ACCEPT_ALL);
    private volatile boolean mqsh;

    ServletSession(Target target, Environment environment) {
        this.target = target;
        this.url = target.url();
        this.scheme = url.scheme().substring(url.scheme().indexOf('+') + 1);
        boolean secure = scheme.equals("https");
        WebClients.requireTlsForCertificates(target, secure, url.scheme() + "s");
        if (url.hosts().size() != 1 || url.path().length() <= 1) {
            throw new UsageException("the URL needs one host and the servlet's path, as in " + url.scheme()
                    + "://HOST:8161" + (url.scheme().startsWith("rest") ? "/api/message" : "/demo/amq"));
        }
        if (target.vhost() != null) {
            throw new NoVhostsException(url);
        }
        this.headers = HeaderOptions.forHttp(target);
        this.http = new WebClient(secure, target.tls(), environment);
    }

    String name() {
        return url.toString();
    }

    Duration connectTimeout() {
        return target.connectTimeout();
    }

    /**
     * Whether the server has identified itself as the embedded broker, which confirms sends and takes only as many
     * messages as a poll asks for.
     */
    boolean isMqsh() {
        return mqsh;
    }

    /** {@code wait} is how long the server may hold the answer back. */
    CompletableFuture<WebResponse> get(Map<String, String> query, @Nullable String selector, Duration wait) {
        return send(
                "GET",
                query,
                selector,
                null,
                ResponseTimeout.atMost(connectTimeout()).plus(wait));
    }

    CompletableFuture<WebResponse> post(Map<String, String> form, @Nullable String selector, Duration timeout) {
        return send("POST", Map.of(), selector, WebClients.form(form), ResponseTimeout.atMost(timeout));
    }

    /**
     * Shows that the broker behind the Ajax servlet answers, which an empty poll does not. To "unlisten" from a topic,
     * the servlet first subscribes to it at the broker.
     */
    void roundTrip() {
        Map<String, String> form = Map.of(
                "clientId",
                "mqsh-check",
                "destination",
                "topic://ActiveMQ.Advisory.Connection",
                "type",
                "unlisten",
                "message",
                "check");
        answer(post(form, null, connectTimeout()), UnreachableException::new);
    }

    CompletableFuture<WebResponse> options() {
        return send("OPTIONS", Map.of(), null, null, ResponseTimeout.atMost(connectTimeout()));
    }

    /** Waits for a successful answer. {@code ifLost} is the kind of failure when the request may have arrived. */
    WebResponse answer(CompletableFuture<WebResponse> pending, Failure.Kind ifLost) {
        WebResponse response;
        try {
            response = pending.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Failure failure) {
                throw failure;
            }
            if (e.getCause() instanceof NoAnswerException lost && !lost.mayHaveArrived()) {
                throw new CannotConnectException(name(), e);
            }
            String reason = Causes.reason(e);
            throw ifLost.create("no answer from " + name() + ": " + reason, e);
        }
        mqsh |= response.header("x-broker").orElse("").equals("mqsh");
        int status = response.status();
        if (status / 100 == 2) {
            return response;
        }
        Matcher reason = REASON.matcher(new String(response.body(), UTF_8));
        String said = name() + " answered HTTP " + status
                + (reason.find() ? ": " + reason.group(reason.group(1) == null ? 2 : 1) : "");
        throw switch (status) {
            case 401, 403 -> new RefusedException(said).and("Check the login");
            case 301, 302, 307, 308, 404, 405 ->
                new UnreachableException(said)
                        .and("Check the servlet's path, and that the broker's web.xml has it turned on");
            case 502, 503, 504 -> ifLost.create(said, null);
            default -> new RefusedException(said);
        };
    }

    /** No request is repeated: even a GET takes messages. */
    private CompletableFuture<WebResponse> send(
            String method,
            Map<String, String> query,
            @Nullable String selector,
            @Nullable String form,
            Duration timeout) {
        Map<String, String> parameters = new LinkedHashMap<>(url.query());
        parameters.putAll(query);
        URI uri = WebClients.uri(scheme, url, url.path(), parameters);
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        if (selector != null) {
            if (!selector.matches("[ -~]*")) {
                throw new UnsupportedException(
                        "a selector travels in an HTTP header here, so it must be one line of ASCII");
            }
            all.put("selector", selector);
        }
        if (form != null) {
            all.put("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8");
        }
        WebClient.Timeouts timeouts = new WebClient.Timeouts(
                ResponseTimeout.atMost(connectTimeout()),
                timeout,
                timeout.plus(ResponseTimeout.atMost(connectTimeout())));
        return CompletableFuture.supplyAsync(() -> exchange(method, uri, all, form, timeouts), REQUESTS);
    }

    private WebResponse exchange(
            String method, URI uri, Map<String, String> all, @Nullable String form, WebClient.Timeouts timeouts) {
        try {
            cookies.get(uri, Map.of())
                    .getOrDefault("Cookie", List.of())
                    .forEach(cookie -> all.merge("Cookie", cookie, (given, kept) -> given + "; " + kept));
            String path = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
            WebResponse response = http.send(
                    url.host(),
                    new WebRequest(method, path, all, form == null ? null : form.getBytes(UTF_8), false),
                    timeouts);
            cookies.put(uri, response.headers());
            return response;
        } catch (NoAnswerException | IOException e) {
            throw new CompletionException(e);
        }
    }
}
