package mqsh.cli.driver.http;

import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request once, and waits for the answer on the caller's thread. It follows no redirect, so a login or a token
 * goes to no other host. Any thread may call it.
 */
public final class WebClient {
    /** For connecting, for the longest that the server may say nothing, and for its whole answer. */
    public record Timeouts(Duration connect, Duration silence, Duration whole) {
        /** No longer than the command's {@code --timeout}. Call it on the command's thread. */
        public Timeouts capped() {
            return new Timeouts(
                    ResponseTimeout.atMost(connect), ResponseTimeout.atMost(silence), ResponseTimeout.atMost(whole));
        }
    }

    private record Idle(String origin, TlsFiles tls, WebConnection connection) {}

    /** Shared, since each command of a script makes its own clients. */
    private static final List<Idle> IDLE = new ArrayList<>();

    private final boolean secure;
    private final TlsFiles tlsFiles;
    private final Environment environment;
    private @Nullable SSLContext tls;

    public WebClient(boolean secure, TlsFiles tlsFiles, Environment environment) {
        this.secure = secure;
        this.tlsFiles = tlsFiles;
        this.environment = environment;
    }

    public WebResponse send(BrokerUrl.Host host, WebRequest given, Timeouts timeouts) throws NoAnswerException {
        WebRequest request = checked(given);
        String origin = (secure ? "https://" : "http://") + host;
        WebConnection kept = takeIdle(origin);
        if (kept != null && (request.repeatable() || kept.isStillOpen())) {
            try {
                return exchange(kept, origin, host, request, timeouts);
            } catch (IOException e) {
                if (!request.repeatable() || kept.hasHeard() || e instanceof SocketTimeoutException) {
                    throw new NoAnswerException(true, e);
                }
            }
        } else if (kept != null) {
            kept.close();
        }
        WebConnection fresh = null;
        try {
            fresh = connect(origin, host, timeouts.connect());
            return exchange(fresh, origin, host, request, timeouts);
        } catch (IOException e) {
            throw new NoAnswerException(fresh != null || (kept != null && request.repeatable()), e);
        }
    }

    /** Nothing that a user typed can begin another header or another request. */
    private static WebRequest checked(WebRequest request) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("User-Agent", "mqsh");
        headers.putAll(request.headers());
        headers.forEach((name, value) -> {
            if ((name + value).chars().anyMatch(each -> each == '\r' || each == '\n' || each == 0 || each > 0xFF)) {
                throw new UsageException("the HTTP header " + name.split("\\s", 2)[0] + " must be one line of Latin-1");
            }
        });
        StringBuilder path = new StringBuilder();
        request.path()
                .codePoints()
                .forEach(each -> path.append(
                        each > ' ' && each < 0x7F
                                ? Character.toString(each)
                                : BrokerUrl.encode(Character.toString(each))));
        return new WebRequest(request.method(), path.toString(), headers, request.body(), request.repeatable());
    }

    private WebResponse exchange(
            WebConnection connection, String origin, BrokerUrl.Host host, WebRequest request, Timeouts timeouts)
            throws IOException {
        boolean usualPort = host.port() == (secure ? 443 : 80);
        WebResponse response = connection.exchange(usualPort ? host.name() : host.toString(), request, timeouts);
        synchronized (IDLE) {
            IDLE.add(new Idle(origin, tlsFiles, connection));
        }
        return response;
    }

    /** For a process that lives on after its commands. */
    public static void closeIdle() {
        List<Idle> closing;
        synchronized (IDLE) {
            closing = List.copyOf(IDLE);
            IDLE.clear();
        }
        closing.forEach(idle -> idle.connection().close());
    }

    private @Nullable WebConnection takeIdle(String origin) {
        synchronized (IDLE) {
            for (int i = IDLE.size() - 1; i >= 0; i--) {
                if (IDLE.get(i).connection().isExpired()) {
                    IDLE.remove(i).connection().close();
                }
            }
            for (int i = IDLE.size() - 1; i >= 0; i--) {
                if (IDLE.get(i).origin().equals(origin)
                        && (!secure || IDLE.get(i).tls().equals(tlsFiles))) {
                    return IDLE.remove(i).connection();
                }
            }
            return null;
        }
    }

    private WebConnection connect(String origin, BrokerUrl.Host host, Duration timeout) throws IOException {
        SSLContext context = secure ? tls() : null;
        Socket plain = new Socket(proxyFor(origin));
        try {
            return new WebConnection(
                    plain, Sockets.open(plain, host.name(), host.portOr(secure ? 443 : 80), timeout, context));
        } catch (IOException e) {
            plain.close();
            throw e;
        }
    }

    /** Java's own settings, such as {@code https.proxyHost}. A name with an underscore is no host to {@link URI}. */
    private static Proxy proxyFor(String origin) {
        try {
            return ProxySelector.getDefault().select(URI.create(origin)).get(0);
        } catch (IllegalArgumentException noHost) {
            return Proxy.NO_PROXY;
        }
    }

    private synchronized SSLContext tls() {
        if (tls == null) {
            tls = Tls.context(tlsFiles, environment);
        }
        return tls;
    }
}
