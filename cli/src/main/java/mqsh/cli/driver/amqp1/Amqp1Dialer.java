package mqsh.cli.driver.amqp1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Frames;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.net.ResponseTimeout;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.CannotConnectException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.LoginRefusedException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.VhostRefusedException;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.Open;
import org.jspecify.annotations.Nullable;

/** Opens the socket, logs in and exchanges the open frames, on the caller's thread. */
final class Amqp1Dialer {
    /**
     * An open connection and the broker's open frame. {@code frames} may already hold bytes that followed that frame.
     */
    record Opened(Socket socket, Socket plain, Frames frames, Open peer) {}

    private final Amqp1Endpoint endpoint;
    private final BrokerUrl.Host host;
    private final String name;
    private final Socket plain = new Socket();
    private final Frames frames = new Frames();
    private Socket socket = plain;

    private Amqp1Dialer(Amqp1Endpoint endpoint, BrokerUrl.Host host) {
        this.endpoint = endpoint;
        this.host = host;
        this.name = endpoint.name();
    }

    static Opened dial(Amqp1Endpoint endpoint, BrokerUrl.Host host) {
        Opened opened = new Amqp1Dialer(endpoint, host).dial(Frames.SASL);
        return opened != null ? opened : requireNonNull(new Amqp1Dialer(endpoint, host).dial(Frames.PLAIN));
    }

    /**
     * Returns null if the broker does not use SASL and the URL has no login. The caller then dials again without SASL.
     */
    private @Nullable Opened dial(int firstLayer) {
        Opened opened = null;
        try {
            Target target = endpoint.target();
            SSLContext tls = endpoint.secure() ? Tls.context(target.tls(), endpoint.environment()) : null;
            socket = Sockets.open(
                    plain, host.name(), endpoint.port(host), ResponseTimeout.atMost(target.connectTimeout()), tls);
            if (firstLayer == Frames.PLAIN || logIn()) {
                opened = open();
            }
            return opened;
        } catch (EOFException | InvalidValueException e) {
            throw unreachable("it " + (e instanceof EOFException ? "hung up" : "sent nonsense")
                    + " during the AMQP 1.0 handshake. Check the port");
        } catch (IOException e) {
            throw new CannotConnectException(name, e);
        } finally {
            if (opened == null) {
                Sockets.closeQuietly(plain);
            }
        }
    }

    private boolean logIn() throws IOException {
        String mechanism = endpoint.mechanism();
        socket.getOutputStream().write(Frames.header(Frames.SASL));
        byte[] header = readHeader();
        if (Arrays.equals(header, Frames.header(Frames.PLAIN)) && mechanism.equals("ANONYMOUS")) {
            return false;
        }
        require(header, Frames.SASL);
        List<String> offered = read() instanceof SaslMechanisms list && list.getSaslServerMechanisms() != null
                ? Stream.of(list.getSaslServerMechanisms()).map(String::valueOf).toList()
                : List.of();
        if (!offered.contains(mechanism)) {
            throw new RefusedException(name + " offers the logins " + String.join(", ", offered) + ", and not "
                    + mechanism + (mechanism.equals("ANONYMOUS") ? ". Put USER:PASSWORD@ in the URL" : ""));
        }
        BrokerUrl url = endpoint.target().url();
        String user = requireNonNullElse(url.user(), "");
        String response = mechanism.equals("PLAIN") ? "\0" + user + "\0" + requireNonNullElse(url.password(), "") : "";
        write(
                new byte[0],
                new SaslInit()
                        .setMechanism(Symbol.valueOf(mechanism))
                        .setInitialResponse(new Binary(response.getBytes(UTF_8))));
        if (!(read() instanceof SaslOutcome outcome) || outcome.getCode() != SaslCode.OK) {
            throw new LoginRefusedException(name, user, null);
        }
        return true;
    }

    private Opened open() throws IOException {
        frames.endLogin();
        write(
                Frames.header(Frames.PLAIN),
                new Open()
                        .setContainerId("mqsh-" + UUID.randomUUID())
                        .setHostname(endpoint.hostname(host))
                        .setMaxFrameSize(Frames.MAX_FRAME_BYTES)
                        .setIdleTimeout(Amqp1ClientConnection.SILENCE.toMillis() / 2)
                        .setProperties(Map.of(Symbol.valueOf("product"), "mqsh")));
        require(readHeader(), Frames.PLAIN);
        Object answer;
        try {
            answer = read();
        } catch (EOFException | SocketException e) {
            // This is all that RabbitMQ says to a user who may not enter the virtual host.
            throw VhostRefusedException.ifRefused(new RefusedException(name + " hung up after the login", e));
        }
        if (answer instanceof Open peer && peer.getMaxFrameSize() >= Frames.MIN_FRAME_BYTES) {
            socket.setSoTimeout(Sockets.millis(Amqp1ClientConnection.SILENCE));
            return new Opened(socket, plain, frames, peer);
        }
        throw answer instanceof Close close
                ? VhostRefusedException.ifRefused(Amqp1Errors.of(close.getError(), name, "closed the connection"))
                : unreachable("it did not open the connection");
    }

    private void require(byte[] header, int layer) {
        if (!Arrays.equals(header, Frames.header(layer))) {
            String start = new String(header, UTF_8);
            throw unreachable("port " + endpoint.port(host) + " answers as "
                    + (start.startsWith("AMQP") && header[5] == 0
                            ? "AMQP 0-9-1 alone, as RabbitMQ 3 does. Write amqp://"
                            : header[0] == 0x15
                                    ? "a TLS server. Write amqp1s://"
                                    : "something else than AMQP 1.0 with SASL"));
        }
    }

    private Failure unreachable(String why) {
        return new CannotConnectException(name, why, null);
    }

    private void write(byte[] header, Object performative) throws IOException {
        FieldWriter out = new FieldWriter().bytes(header);
        frames.write(out, 0, performative);
        socket.getOutputStream().write(out.toBytes());
    }

    private byte[] readHeader() throws IOException {
        byte[] header;
        while ((header = frames.takeHeader()) == null) {
            fill();
        }
        return header;
    }

    private Object read() throws IOException {
        while (true) {
            Amqp1Frame frame = frames.peek();
            if (frame == null) {
                fill();
            } else {
                frames.consume();
                if (frame.performative != null) {
                    return frame.performative;
                }
            }
        }
    }

    private void fill() throws IOException {
        byte[] bytes = new byte[1024];
        int count = socket.getInputStream().read(bytes);
        if (count < 0) {
            throw new EOFException();
        }
        frames.append(ByteBuffer.wrap(bytes, 0, count));
    }
}
