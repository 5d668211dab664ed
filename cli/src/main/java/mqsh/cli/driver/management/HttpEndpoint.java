package mqsh.cli.driver.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tls;
import mqsh.cli.support.Environment;
import mqsh.cli.support.Failure;
import mqsh.cli.support.Json;
import org.jspecify.annotations.Nullable;

/** JSON over HTTP with a login. It follows no redirect, so the login goes to no other host. */
public final class HttpEndpoint {
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

    public record Response(int status, String body) {}

    private final BrokerUrl url;
    private final Target target;
    private final Environment environment;
    private @Nullable SSLContext tls;

    /** @param target gives the TLS files and the time to connect */
    public HttpEndpoint(BrokerUrl url, Target target, Environment environment) {
        if (!List.of("http", "https").contains(url.scheme()) || url.hosts().isEmpty()) {
            throw Failure.usage("the management API's URL must begin with http:// or https://. Check --api");
        }
        this.url = url;
        this.target = target;
        this.environment = environment;
    }

    public BrokerUrl url() {
        return url;
    }

    /**
     * Makes one request.
     *
     * @param path from the root of the host, already encoded
     * @param patience caps the time to connect and the time to answer; null for the usual ones
     */
    public Response send(
            String method,
            String path,
            Map<String, String> headers,
            @Nullable JsonNode body,
            @Nullable Duration patience)
            throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) new java.net.URL(url.scheme() + "://" + url.host() + path).openConnection();
        if (http instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(tls().getSocketFactory());
        }
        http.setRequestMethod(method);
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(millis(requireNonNullElse(patience, target.connectTimeout())));
        http.setReadTimeout(millis(patience == null ? READ_TIMEOUT : target.connectTimeout()));
        http.setRequestProperty("Accept", "application/json");
        if (url.user() != null) {
            String login = url.user() + ":" + requireNonNullElse(url.password(), "");
            http.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        headers.forEach(http::setRequestProperty);
        if (body != null) {
            http.setRequestProperty("Content-Type", "application/json");
            http.setDoOutput(true);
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

    private static int millis(Duration time) {
        return (int) Math.min(Integer.MAX_VALUE, time.toMillis());
    }
}
