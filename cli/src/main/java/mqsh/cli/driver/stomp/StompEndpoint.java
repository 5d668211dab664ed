package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.HeaderOptions;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.net.SecondLogin;
import mqsh.cli.driver.rabbitmq.ApiLocator;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import mqsh.model.InvalidValueException;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.Heartbeats;
import mqsh.stomp.StompVersion;

/**
 * Opens connections for a STOMP URL. Over TCP the URL's path is the virtual host, and over a WebSocket it is the
 * endpoint.
 */
final class StompEndpoint {
    final boolean webSocket;
    final FrameLog log = new FrameLog();

    private final Target target;
    private final Environment environment;
    private final boolean secure;
    private final Frame connect;
    private final HostOrder order = new HostOrder();

    StompEndpoint(Target target, Environment environment) {
        BrokerUrl url = target.url();
        this.target = target;
        this.environment = environment;
        this.webSocket = url.scheme().startsWith("ws");
        this.secure = url.scheme().equals("wss") || url.scheme().equals("stomp+ssl");
        WebClients.requireTlsForCertificates(target, secure, webSocket ? "wss" : "stomp+ssl");
        if (url.hosts().isEmpty()) {
            throw new UsageException("malformed URL: write " + url.scheme() + "://USER:PASSWORD@HOST:PORT");
        }
        if (!webSocket && !url.query().isEmpty()) {
            throw new UsageException(
                    "a " + url.scheme() + ":// URL takes no parameters. Use --connect-header NAME=VALUE");
        }
        if (!webSocket && target.options().has(DriverOption.HTTP_HEADER)) {
            throw new UsageException("--http-header is for ws:// and wss://. Over TCP, use --connect-header");
        }
        this.connect = connectFrame();
    }

    String name() {
        return target.url() + (target.vhost() == null ? "" : " (virtual host " + target.vhost() + ")");
    }

    Target target() {
        return target;
    }

    Environment environment() {
        return environment;
    }

    /** Whether the server may be an application, such as Spring's, and not the broker itself. */
    boolean mayBeApplication() {
        return webSocket && !WebSocketTransport.isBrokersOwn(target.url());
    }

    /**
     * Whether to try the management API. If STOMP is on an unusual port, the usual management port may belong to
     * another broker.
     */
    boolean mayHaveApi(BrokerUrl.Host host) {
        return target.api() != null || List.of(61613, 61614, 15673, 15674).contains(host.portOr(webSocket ? 0 : 61613));
    }

    ApiLocator rabbitMqApi() {
        return new ApiLocator(
                target,
                environment,
                secure,
                connect.required("host"),
                connect.header("login", "guest"),
                connect.header("passcode", "guest"));
    }

    Duration timeout() {
        return target.connectTimeout();
    }

    StompClientConnection dial() {
        return order.first(target.url().hosts(), this::dial);
    }

    /**
     * The standard has no escapes in CONNECT, but RabbitMQ unescapes it anyway. So a login with a backslash that fails
     * is tried again escaped.
     */
    private StompClientConnection dial(BrokerUrl.Host host) {
        FrameTransport transport = open(host);
        try {
            return logInOrExplain(transport, host);
        } catch (Failure failure) {
            if (connect.headers().values().stream().noneMatch(value -> value.contains("\\"))) {
                throw failure;
            }
            Frame escaped = connectFrame();
            escaped.headers().replaceAll((name, value) -> value.replace("\\", "\\\\"));
            return logIn(open(host), escaped, host);
        }
    }

    private StompClientConnection logInOrExplain(FrameTransport transport, BrokerUrl.Host host) {
        try {
            return logIn(transport, connect, host);
        } catch (CannotConnectException failure) {
            if (!SecondLogin.mayExplain(failure)) {
                throw failure;
            }
            FrameTransport second = open(host);
            SecondLogin.pause();
            return logIn(second, connect, host);
        }
    }

    private StompClientConnection logIn(FrameTransport transport, Frame frame, BrokerUrl.Host host) {
        try {
            return StompClientConnection.logIn(transport, this, frame, host);
        } catch (IOException e) {
            throw new CannotConnectException(name(), e);
        }
    }

    private FrameTransport open(BrokerUrl.Host host) {
        try {
            return webSocket
                    ? WebSocketTransport.open(target.at(target.url().at(host), null), secure, environment, log)
                    : SocketTransport.open(
                            host.name(),
                            host.portOr(secure ? 61614 : 61613),
                            timeout(),
                            secure ? Tls.context(target.tls(), environment) : null);
        } catch (IOException e) {
            throw new CannotConnectException(name(), e);
        }
    }

    private Frame connectFrame() {
        BrokerUrl url = target.url();
        String inPath = webSocket || url.path().length() <= 1
                ? "/"
                : BrokerUrl.decode(url.path().substring(1));
        Frame frame = Frame.of(
                Command.CONNECT,
                "accept-version",
                StompVersion.ALL,
                "host",
                requireNonNullElse(target.vhost(), inPath),
                Heartbeats.HEADER,
                "10000,10000");
        Map<String, String> headers = frame.headers();
        if (url.user() != null) {
            headers.put("login", url.user());
            headers.put("passcode", requireNonNullElse(url.password(), ""));
        }
        headers.putAll(HeaderOptions.parse(target, DriverOption.CONNECT_HEADER));
        headers.forEach((name, value) -> {
            if (!FrameEncoder.carries(StompVersion.V1_0, name, value)) {
                throw new UsageException("STOMP cannot carry a line break or a NUL in the " + name + " of CONNECT");
            }
        });
        try {
            Heartbeats.parse(frame.header(Heartbeats.HEADER));
        } catch (InvalidValueException e) {
            throw new UsageException(e.getMessage());
        }
        return frame;
    }
}
