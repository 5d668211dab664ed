package mqsh.cli.driver.ajax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ConnectException;
import java.net.CookieManager;
import java.net.CookiePolicy;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.HeaderOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Unreachable;
import mqsh.cli.driver.WebClients;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import org.jspecify.annotations.Nullable;

/** One HTTP session with a servlet. */
final class Servlet {
    private static final Pattern REASON = Pattern.compile("\"reason\":\"([^\"]*)|<title>([^<]*)");

    private final Target target;
    private final BrokerUrl url;
    private final String scheme;
    private final Map<String, String> headers;
    private final HttpClient http;
    private volatile boolean mqsh;

    Servlet(Target target, Environment environment) {
        this.target = target;
        this.url = target.url();
        this.scheme = url.scheme().substring(url.scheme().indexOf('+') + 1);
        boolean secure = scheme.equals("https");
        WebClients.requireTlsForCertificates(target, secure, url.scheme() + "s");
        if (url.hosts().size() != 1 || url.path().length() <= 1) {
            throw Failure.usage("the URL needs one host and the servlet's path, as in " + url.scheme() + "://HOST:8161"
                    + (url.scheme().startsWith("rest") ? "/api/message" : "/demo/amq"));
        }
        if (target.vhost() != null) {
            throw Failure.unsupported(url + " has no virtual hosts. Leave out --vhost");
        }
        this.headers = HeaderOptions.forHttp(target);
        this.http = WebClients.builder(target, secure, environment)
                .cookieHandler(new CookieManager(null, CookiePolicy.ACCEPT_ALL))
                .build();
    }

    String name() {
        return url.toString();
    }

    Duration patience() {
        return target.connectTimeout();
    }

    /** Whether the embedded broker has answered. It confirms, and takes no more from a queue than a poll asks for. */
    boolean isMqsh() {
        return mqsh;
    }

    /** {@code wait} is how long the server may hold the answer back. */
    CompletableFuture<HttpResponse<byte[]>> get(Map<String, String> query, @Nullable String selector, Duration wait) {
        return send(request(query, selector).timeout(patience().plus(wait)));
    }

    CompletableFuture<HttpResponse<byte[]>> post(
            Map<String, String> form, @Nullable String selector, Duration timeout) {
        return send(request(Map.of(), selector)
                .timeout(timeout)
                .header("Content-Type", "application/x-www-form-urlencoded; charset=UTF-8")
                .POST(HttpRequest.BodyPublishers.ofString(WebClients.form(form))));
    }

    CompletableFuture<HttpResponse<byte[]>> options() {
        return send(request(Map.of(), null).timeout(patience()).method("OPTIONS", HttpRequest.BodyPublishers.noBody()));
    }

    /** Waits for a successful answer. {@code ifLost} is the failure's code when the request may have arrived. */
    HttpResponse<byte[]> answer(CompletableFuture<HttpResponse<byte[]>> pending, ExitCode ifLost) {
        HttpResponse<byte[]> response;
        try {
            response = pending.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof ConnectException
                    || cause instanceof HttpConnectTimeoutException
                    || cause instanceof SSLHandshakeException) {
                throw Unreachable.because(name(), e);
            }
            String reason = cause instanceof TimeoutException
                    ? "it began one and did not finish it in time"
                    : Failure.reason(e);
            throw new Failure(ifLost, "no answer from " + name() + ": " + reason, e);
        }
        mqsh |= response.headers().firstValue("x-broker").orElse("").equals("mqsh");
        int status = response.statusCode();
        if (status / 100 == 2) {
            return response;
        }
        Matcher reason = REASON.matcher(new String(response.body(), UTF_8));
        String said = name() + " answered HTTP " + status
                + (reason.find() ? ": " + reason.group(reason.group(1) == null ? 2 : 1) : "");
        throw switch (status) {
            case 401, 403 -> Failure.refused(said).and("Check the login");
            case 301, 302, 307, 308, 404, 405 ->
                new Failure(ExitCode.UNREACHABLE, said)
                        .and("Check the servlet's path, and that the broker's web.xml has it turned on");
            case 502, 503, 504 -> new Failure(ifLost, said);
            default -> Failure.refused(said);
        };
    }

    private HttpRequest.Builder request(Map<String, String> query, @Nullable String selector) {
        Map<String, String> all = new LinkedHashMap<>(url.query());
        all.putAll(query);
        HttpRequest.Builder request = HttpRequest.newBuilder(WebClients.uri(scheme, url, url.path(), all));
        headers.forEach(request::header);
        if (selector != null && !selector.matches("[ -~]*")) {
            throw Failure.unsupported("a selector travels in an HTTP header here, so it must be one line of ASCII");
        }
        return selector == null ? request : request.header("selector", selector);
    }

    private CompletableFuture<HttpResponse<byte[]>> send(HttpRequest.Builder builder) {
        HttpRequest request = builder.build();
        return WebClients.within(
                request.timeout().orElseThrow().plus(patience()),
                http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()));
    }
}
