package mqsh.cli.driver.stomp;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.HeaderOptions;
import mqsh.cli.driver.HostOrder;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.Tls;
import mqsh.cli.driver.WebClients;
import mqsh.cli.driver.rabbitmq.ApiLocator;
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

/** What a STOMP URL means. Over TCP its path is the virtual host, and over a WebSocket the endpoint. */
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

    /** Whether an application, and not the broker itself, may be what answers. */
    boolean mayBeApplication() {
        return webSocket && !WebSocketWire.isBrokersOwn(target.url());
    }

    /** Beside another port than a broker's usual ones, what answers on the usual management port may be another broker. */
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

    Duration patience() {
        return target.connectTimeout();
    }

    StompLink dial() {
        return order.first(target.url().hosts(), this::dial);
    }

    /** STOMP has no escapes in CONNECT, but RabbitMQ reads them there too: it hangs up, or sees another password. */
    private StompLink dial(BrokerUrl.Host host) {
        Wire wire = open(host);
        try {
            return logIn(wire, connect, host);
        } catch (Failure failure) {
            if (connect.headers().values().stream().noneMatch(value -> value.contains("\\"))) {
                throw failure;
            }
            Frame escaped = connectFrame();
            escaped.headers().replaceAll((name, value) -> value.replace("\\", "\\\\"));
            return logIn(open(host), escaped, host);
        }
    }

    private StompLink logIn(Wire wire, Frame frame, BrokerUrl.Host host) {
        try {
            return StompLink.logIn(wire, this, frame, host);
        } catch (IOException e) {
            throw new CannotConnectException(name(), e);
        }
    }

    private Wire open(BrokerUrl.Host host) {
        try {
            return webSocket
                    ? WebSocketWire.open(target.at(target.url().at(host), null), secure, environment, log)
                    : SocketWire.open(
                            host.name(),
                            host.portOr(secure ? 61614 : 61613),
                            patience(),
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
