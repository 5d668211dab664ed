package mqsh.cli.driver.http;

import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UnusedTlsException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;

/** What the drivers that begin with an HTTP request share. */
public final class WebClients {
    private WebClients() {}

    /** For a WebSocket. It follows no redirect, so a login or a token goes to no other host. */
    public static HttpClient.Builder builder(Target target, boolean secure, Environment environment) {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(target.connectTimeout());
        return secure ? builder.sslContext(Tls.context(target.tls(), environment)) : builder;
    }

    /** The URL's host under another scheme and path, without its login. */
    public static URI uri(String scheme, BrokerUrl url, String path, Map<String, String> query) {
        try {
            return new URI(scheme + "://" + url.host() + path + (query.isEmpty() ? "" : "?" + form(query)))
                    .parseServerAuthority();
        } catch (URISyntaxException e) {
            throw new UsageException("malformed URL " + url + ": " + e.getReason());
        }
    }

    /** A request's own time-out ends when the answer's headers arrive, so a body that stops half way needs this one. */
    public static <T> CompletableFuture<T> within(Duration limit, CompletableFuture<T> exchange) {
        return exchange.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    public static String form(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> BrokerUrl.encode(field.getKey()) + "=" + BrokerUrl.encode(field.getValue()))
                .collect(joining("&"));
    }

    /** Certificates on a connection without TLS would give a false sense of safety. */
    public static void requireTlsForCertificates(Target target, boolean secure, String secureScheme) {
        if (!secure && !target.tls().isEmpty()) {
            throw new UnusedTlsException(target.url(), secureScheme + "://");
        }
    }
}
