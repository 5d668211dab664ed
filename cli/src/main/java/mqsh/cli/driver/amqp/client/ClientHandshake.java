package mqsh.cli.driver.amqp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mqsh.cli.driver.amqp.client.FrameOutput.method;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import mqsh.amqp.AmqpFrame;
import mqsh.amqp.AmqpFrames;
import mqsh.amqp.Method;
import mqsh.amqp1.SectionFields;
import mqsh.cli.driver.net.Sockets;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Version;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;

/** Takes a new socket from the greeting to an open virtual host, on the caller's thread. */
final class ClientHandshake {
    /** @param frameMax 0 if the broker sets no limit */
    record Terms(FieldTable serverProperties, int channelMax, int frameMax, int heartbeatSeconds) {
        boolean carriesSections() {
            return serverProperties.table("capabilities").flag(SectionFields.CAPABILITY);
        }
    }

    /** Larger than any handshake frame, and smaller than the size that other protocols' first bytes would decode to. */
    private static final int MAX_FRAME_BYTES = 64 * 1024;

    private static final int LEAST_FRAME_MAX = 4096;
    private static final int CHANNEL_MAX = 2047;
    private static final int LONGEST_HEARTBEAT_SECONDS = 65_535;

    private final Socket socket;
    private final FrameInput in;
    private final FrameOutput out;
    private final Duration stepTimeout;

    ClientHandshake(Socket socket, FrameInput in, FrameOutput out, Duration stepTimeout) {
        this.socket = socket;
        this.in = in;
        this.out = out;
        this.stepTimeout = stepTimeout;
    }

    /** @throws InvalidValueException if the virtual host's name is too long */
    Terms perform(Login login) throws IOException {
        FieldWriter open =
                method(Method.CONNECTION_OPEN).shortString(login.vhost()).uint16(0);
        try {
            out.greet();
            FieldReader start = await(Method.CONNECTION_START);
            if (start.octet() != 0 || start.octet() != 9) {
                throw otherVersion();
            }
            FieldTable serverProperties = start.table();
            FieldReader tune = logIn(login, new String(start.longBytes(), UTF_8));
            Terms terms = new Terms(
                    serverProperties,
                    agree(CHANNEL_MAX, tune.uint16()),
                    frameMax(tune.uint32()),
                    agree(Math.min(login.heartbeatSeconds(), LONGEST_HEARTBEAT_SECONDS), tune.uint16()));
            out.add(
                    0,
                    method(Method.CONNECTION_TUNE_OK)
                            .uint16(terms.channelMax())
                            .uint32(terms.frameMax())
                            .uint16(terms.heartbeatSeconds()));
            out.send(0, open);
            await(Method.CONNECTION_OPEN_OK);
            return terms;
        } catch (InvalidValueException malformed) {
            throw new ProtocolException("its answer is not AMQP 0-9-1 (" + malformed.getMessage() + ")");
        }
    }

    /** Returns the arguments of {@code connection.tune}. */
    private FieldReader logIn(Login login, String mechanisms) throws IOException {
        String mechanism = login.external() ? "EXTERNAL" : "PLAIN";
        if (!List.of(mechanisms.split(" ")).contains(mechanism)) {
            throw new LoginRefused("it takes " + mechanisms + ", and not " + mechanism);
        }
        String response = login.external() ? "" : "\0" + login.user() + "\0" + login.password();
        out.send(
                0,
                method(Method.CONNECTION_START_OK)
                        .table(clientProperties())
                        .shortString(mechanism)
                        .longBytes(response.getBytes(UTF_8))
                        .shortString("en_US"));
        try {
            return await(Method.CONNECTION_TUNE);
        } catch (ClosedByBroker closed) {
            throw closed.code() == ClosedByBroker.ACCESS_REFUSED ? new LoginRefused(closed.getMessage()) : closed;
        }
    }

    private static FieldTable clientProperties() {
        return FieldTable.builder()
                .put("connection_name", "mqsh")
                .put("product", "mqsh")
                .put("version", Version.current())
                .put("platform", "Java")
                .put(
                        "capabilities",
                        FieldTable.builder()
                                .put("authentication_failure_close", true)
                                .put("basic.nack", true)
                                .put("connection.blocked", true)
                                .put("consumer_cancel_notify", true)
                                .put("exchange_exchange_bindings", true)
                                .put("publisher_confirms", true)
                                .put(SectionFields.CAPABILITY, true)
                                .build())
                .build();
    }

    /** The lower of two limits, where 0 is none. */
    private static int agree(int ours, int theirs) {
        return ours == 0 || theirs == 0 ? Math.max(ours, theirs) : Math.min(ours, theirs);
    }

    private static int frameMax(long offered) throws ProtocolException {
        if (offered != 0 && offered < LEAST_FRAME_MAX) {
            throw new ProtocolException(
                    "it limits frames to " + offered + " bytes, and AMQP asks for at least " + LEAST_FRAME_MAX);
        }
        return (int) Math.min(offered, PartialMessage.MAX_BODY_BYTES);
    }

    private FieldReader await(Method expected) throws IOException {
        AmqpFrame frame = nextFrame(Deadline.after(stepTimeout));
        if (frame.type != AmqpFrames.METHOD || frame.channel != 0) {
            throw new InvalidValueException("a frame of type " + frame.type + " on channel " + frame.channel);
        }
        Method method = frame.method();
        if (method == Method.CONNECTION_CLOSE) {
            ClosedByBroker closed = new ClosedByBroker(frame.arguments());
            try {
                out.send(0, method(Method.CONNECTION_CLOSE_OK));
            } catch (IOException hungUp) {
                closed.addSuppressed(hungUp);
            }
            throw closed;
        }
        if (method != expected) {
            throw new InvalidValueException(method.label() + " in place of " + expected.label());
        }
        return frame.arguments();
    }

    /** The deadline is for the whole frame, so that a trickle of bytes or of heartbeats does not prolong it. */
    private AmqpFrame nextFrame(Deadline deadline) throws IOException {
        while (true) {
            if (in.isGreeting()) {
                throw otherVersion();
            }
            AmqpFrame frame = in.poll(MAX_FRAME_BYTES);
            if (frame != null && frame.type != AmqpFrames.HEARTBEAT) {
                return frame;
            }
            if (deadline.passed()) {
                throw new SocketTimeoutException("no answer in time");
            }
            if (frame == null) {
                socket.setSoTimeout(Sockets.millis(deadline.remaining()));
                in.fill();
            }
        }
    }

    private static ProtocolException otherVersion() {
        return new ProtocolException("it speaks another version of AMQP than 0-9-1. For AMQP 1.0 write amqp1://");
    }
}
