package mqsh.cli.driver.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.HostOrder;
import mqsh.cli.driver.Sockets;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tls;
import mqsh.cli.driver.Unreachable;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP with a login. Of several hosts it uses the first that answers. It follows no redirect, so the login goes to no other host. */
public final class HttpEndpoint {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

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

    public record Response(int status, String body) {
        /** A missing node if the body is empty or is not JSON. */
        public JsonNode json() {
            try {
                return Json.MAPPER.readTree(body);
            } catch (JsonProcessingException notJson) {
                return MissingNode.getInstance();
            }
        }
    }

    private final BrokerUrl url;
    private final Target target;
    private final Environment environment;
    private final HostOrder order;
    private @Nullable SSLContext tls;

    /** @param target gives the TLS files and the time to connect */
    public HttpEndpoint(BrokerUrl url, Target target, Environment environment, HostOrder order) {
        if (!List.of("http", "https").contains(url.scheme()) || url.hosts().isEmpty()) {
            throw Failure.usage("the management API's URL must begin with http:// or https://. Check --api");
        }
        this.url = url;
        this.order = order;
        this.target = target;
        this.environment = environment;
    }

    public BrokerUrl url() {
        return url;
    }

    /**
     * Makes one request. One that may have arrived goes to another host too only if that cannot repeat its effect.
     *
     * @param name of the API, for failures
     * @param patience caps the time to connect and the time to answer; null for the usual ones
     */
    public Response send(String name, Request request, @Nullable Duration patience) {
        List<Failure> doubts = new ArrayList<>();
        try {
            return order.first(url.hosts(), host -> sendTo(host, name, request, patience, doubts));
        } catch (Failure failure) {
            throw doubts.isEmpty() || !failure.is(ExitCode.UNREACHABLE) ? failure : doubts.get(0);
        }
    }

    private Response sendTo(
            BrokerUrl.Host host, String name, Request request, @Nullable Duration patience, List<Failure> doubts) {
        boolean sent = false;
        try {
            HttpURLConnection http = prepare(host, request, patience);
            http.connect();
            sent = true;
            return exchange(http, request.body());
        } catch (IOException e) {
            if (sent && request.effect() != Effect.NONE) {
                Failure doubt = new Failure(
                        ExitCode.IN_DOUBT,
                        name + " did not answer (" + Failure.reason(e)
                                + "), so the change may or may not have been made",
                        e);
                if (request.effect() == Effect.ONCE) {
                    throw doubt;
                }
                doubts.add(doubt);
            }
            throw Unreachable.because(name, e).and("If the API is elsewhere, name it with --api URL");
        }
    }

    private HttpURLConnection prepare(BrokerUrl.Host host, Request request, @Nullable Duration patience)
            throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) new URL(url.scheme() + "://" + host + request.path()).openConnection();
        if (http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls().getSocketFactory());
        }
        http.setRequestMethod(request.method());
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(Sockets.millis(requireNonNullElse(patience, target.connectTimeout())));
        http.setReadTimeout(Sockets.millis(patience == null ? READ_TIMEOUT : target.connectTimeout()));
        http.setRequestProperty("Accept", "application/json");
        if (url.user() != null) {
            String login = url.user() + ":" + requireNonNullElse(url.password(), "");
            http.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        request.headers().forEach(http::setRequestProperty);
        if (request.body() != null) {
            http.setRequestProperty("Content-Type", "application/json");
            http.setDoOutput(true);
        }
        return http;
    }

    private static Response exchange(HttpURLConnection http, @Nullable JsonNode body) throws IOException {
        if (body != null) {
            Json.MAPPER.writeValue(http.getOutputStream(), body);
        }
        int status = http.getResponseCode();
        try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
            return new Response(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
        }
    }

    private synchronized SSLContext tls() {
        if (tls == null) {
            tls = Tls.context(target.tls(), environment);
        }
        return tls;
    }
}
