package mqsh.cli.driver.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import mqsh.cli.driver.amqp.client.ClientConnection;
import mqsh.cli.driver.amqp.client.ClosedByBroker;
import mqsh.cli.driver.amqp.client.Login;
import mqsh.cli.driver.amqp.client.LoginRefused;
import mqsh.cli.driver.net.HostOrder;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.LoginRefusedException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UsageException;
import mqsh.cli.error.VhostRefusedException;
import mqsh.model.InvalidValueException;
import org.jspecify.annotations.Nullable;

/** Makes a connection to the first host that answers, and explains why when none does. */
final class AmqpDialer {
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(1);

    private final AmqpEndpoint endpoint;
    private final String name;
    private final Duration timeout;

    AmqpDialer(AmqpEndpoint endpoint, String name) {
        this.endpoint = endpoint;
        this.name = name;
        this.timeout = ResponseTimeout.atMost(endpoint.target().connectTimeout());
    }

    LeasedConnection dial(HostOrder order) {
        return order.first(endpoint.target().url().hosts(), this::dial);
    }

    private LeasedConnection dial(BrokerUrl.Host host) {
        Socket socket = new Socket();
        boolean connected = false;
        try {
            Socket secured = connect(socket, host);
            connected = true;
            return new LeasedConnection(ClientConnection.open(secured, socket, login(), timeout), name);
        } catch (InvalidValueException e) {
            Sockets.closeQuietly(socket);
            throw new UsageException("the virtual host's name is too long: AMQP allows 255 bytes", e);
        } catch (IOException e) {
            Sockets.closeQuietly(socket);
            throw connected ? explainHandshake(e, host) : new CannotConnectException(name, e);
        }
    }

    private Socket connect(Socket socket, BrokerUrl.Host host) throws IOException {
        SSLContext tls = endpoint.secure() ? Tls.context(endpoint.target().tls(), endpoint.environment()) : null;
        return Sockets.open(socket, host.name(), endpoint.port(host), timeout, tls);
    }

    private Login login() {
        return new Login(
                endpoint.user(),
                endpoint.password(),
                endpoint.external(),
                endpoint.vhost(),
                endpoint.heartbeatSeconds());
    }

    private Failure explainHandshake(IOException e, BrokerUrl.Host host) {
        if (e instanceof LoginRefused && endpoint.external()) {
            return new RefusedException(
                    name
                            + " refused the login by client certificate. Check --cert-file, and that the broker has a user of the certificate's name",
                    e);
        }
        if (e instanceof LoginRefused) {
            return new LoginRefusedException(name, endpoint.user(), e);
        }
        if (e instanceof ClosedByBroker) {
            Failure failure = AmqpErrors.translate(e, name);
            if (failure instanceof UnexpectedException) {
                // A node that is starting, or whose virtual host is down, says so with an internal error.
                return new UnreachableException(failure.getMessage(), e);
            }
            return VhostRefusedException.ifRefused(failure);
        }
        String other = endpoint.secure() ? null : whatAnswers(host);
        if (other != null) {
            return new CannotConnectException(name, "port " + endpoint.port(host) + " answers as " + other, e);
        }
        return e instanceof EOFException
                ? new CannotConnectException(name, "it hung up during the AMQP 0-9-1 handshake. Check the port", e)
                : new CannotConnectException(name, e);
    }

    /**
     * Finds out which other protocol the port speaks. It sends a full line, since an HTTP server answers nothing less.
     */
    private @Nullable String whatAnswers(BrokerUrl.Host host) {
        try (Socket socket = new Socket()) {
            Sockets.open(socket, host.name(), endpoint.port(host), PROBE_TIMEOUT, null);
            socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n\0".getBytes(ISO_8859_1));
            byte[] start = new byte[64];
            String answer =
                    new String(start, 0, Math.max(0, socket.getInputStream().read(start)), ISO_8859_1);
            if (answer.startsWith("HTTP/")) {
                return "an HTTP server, probably the management API. Use the AMQP port, usually 5672, and give this one to --api";
            }
            if (answer.startsWith("\025\003")) {
                return "a TLS server. Write amqps://";
            }
            if (answer.contains("ActiveMQ")) {
                return "ActiveMQ's OpenWire. Write activemq://";
            }
            return answer.startsWith("ERROR") ? "a STOMP server. Write stomp://" : null;
        } catch (IOException silent) {
            return null;
        }
    }
}
