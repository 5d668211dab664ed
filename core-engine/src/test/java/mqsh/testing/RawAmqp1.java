package mqsh.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import mqsh.amqp1.Amqp1Frame;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Frames;
import mqsh.model.FieldWriter;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.security.SaslCode;
import org.apache.qpid.protonj2.types.security.SaslInit;
import org.apache.qpid.protonj2.types.security.SaslMechanisms;
import org.apache.qpid.protonj2.types.security.SaslOutcome;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Begin;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Open;
import org.apache.qpid.protonj2.types.transport.Role;
import org.apache.qpid.protonj2.types.transport.Transfer;

/** An AMQP 1.0 client that sends the frames it is told to, on one session, and shows what comes back. */
public final class RawAmqp1 implements AutoCloseable {
    /** A frame that arrived, and its payload. */
    @SuppressWarnings("ArrayRecordComponent") // Nobody compares them.
    public record Received(Object performative, byte[] payload) {}

    private final Socket socket;
    private final Frames frames = new Frames();
    private int nextDeliveryId;
    private int received;

    private RawAmqp1(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
    }

    /** Logged in as guest, with a session. */
    public static RawAmqp1 open(int port, String vhost) throws IOException {
        return open(port, vhost, "guest", "guest", Integer.MAX_VALUE);
    }

    public static RawAmqp1 open(int port, String vhost, String user, String password, int window) throws IOException {
        RawAmqp1 client = new RawAmqp1(port);
        client.write(login(user, password));
        client.header();
        client.expect(SaslMechanisms.class);
        assertThat(client.expect(SaslOutcome.class).getCode()).isEqualTo(SaslCode.OK);
        client.frames.endLogin();
        client.write(opening(vhost, window));
        client.header();
        client.expect(Open.class);
        client.expect(Begin.class);
        return client;
    }

    public static byte[] login(String user, String password) {
        FieldWriter out = new FieldWriter().bytes(Frames.header(Frames.SASL));
        new Frames()
                .write(
                        out,
                        0,
                        new SaslInit()
                                .setMechanism(Symbol.valueOf("PLAIN"))
                                .setInitialResponse(new Binary(Clients.utf8("\0" + user + "\0" + password))));
        return out.toBytes();
    }

    public static byte[] opening(String vhost, int window) {
        return new FieldWriter()
                .bytes(Frames.header(Frames.PLAIN))
                .bytes(frame(new Open()
                        .setContainerId("raw")
                        .setHostname("vhost:" + vhost)
                        .setMaxFrameSize(4096)))
                .bytes(frame(new Begin()
                        .setNextOutgoingId(0)
                        .setIncomingWindow(window)
                        .setOutgoingWindow(Integer.MAX_VALUE)))
                .toBytes();
    }

    public static byte[] frame(Object performative, byte... payload) {
        Encoded encoded = Encoded.of(performative);
        FieldWriter out = new FieldWriter().uint32(0).octet(2).octet(0).uint16(0);
        encoded.writeTo(out);
        byte[] frame = out.bytes(payload).toBytes();
        ByteBuffer.wrap(frame).putInt(frame.length);
        return frame;
    }

    /** Of Qpid's section classes. */
    public static byte[] message(Object... sections) {
        FieldWriter out = new FieldWriter();
        Stream.of(sections).forEach(section -> Encoded.of(section).writeTo(out));
        return out.toBytes();
    }

    public static byte[] text(String body) {
        return message(new Data(Clients.utf8(body)));
    }

    public static Attach sender(int handle, String address) {
        return new Attach()
                .setName("link" + handle)
                .setHandle(handle)
                .setRole(Role.SENDER)
                .setSource(new Source())
                .setTarget(new Target().setAddress(address))
                .setInitialDeliveryCount(0);
    }

    public static Attach receiver(int handle, String address) {
        return new Attach()
                .setName("link" + handle)
                .setHandle(handle)
                .setRole(Role.RECEIVER)
                .setSource(new Source().setAddress(address))
                .setTarget(new Target());
    }

    public static Transfer transfer(int handle, int id) {
        return new Transfer()
                .setHandle(handle)
                .setDeliveryId(id)
                .setDeliveryTag(new byte[] {(byte) id})
                .setMessageFormat(0);
    }

    public static Flow flow(int handle, int deliveryCount, int credit) {
        return new Flow()
                .setNextIncomingId(0)
                .setIncomingWindow(Integer.MAX_VALUE)
                .setNextOutgoingId(0)
                .setOutgoingWindow(Integer.MAX_VALUE)
                .setHandle(handle)
                .setDeliveryCount(deliveryCount)
                .setLinkCredit(credit);
    }

    public static Disposition disposition(long id, DeliveryState outcome) {
        return new Disposition()
                .setRole(Role.RECEIVER)
                .setFirst(id)
                .setSettled(true)
                .setState(outcome);
    }

    public RawAmqp1 send(Object performative, byte... payload) throws IOException {
        if (performative instanceof Flow flow) {
            flow.setNextIncomingId(received).setNextOutgoingId(nextDeliveryId);
        }
        write(frame(performative, payload));
        return this;
    }

    /** Returns once the link has credit. */
    public RawAmqp1 attachSender(int handle, String address) throws IOException {
        send(sender(handle, address)).expect(Attach.class);
        expect(Flow.class);
        return this;
    }

    /** Unsettled, in one frame. */
    public RawAmqp1 publish(int handle, byte[] message) throws IOException {
        return send(transfer(handle, nextDeliveryId++), message);
    }

    /** The next outcome, past any flow. */
    public DeliveryState outcome() throws IOException {
        return ((Disposition) nextPastFlows().performative()).getState();
    }

    /** Past the flow in which a quorum queue says that a link is active. */
    public void detach(int handle) throws IOException {
        send(new Detach().setHandle(handle).setClosed(true));
        assertThat(nextPastFlows().performative()).isInstanceOf(Detach.class);
    }

    public Received nextPastFlows() throws IOException {
        Received next = next();
        return next.performative() instanceof Flow ? nextPastFlows() : next;
    }

    public <T> T expect(Class<T> type) throws IOException {
        Object performative = next().performative();
        assertThat(performative).isInstanceOf(type);
        return type.cast(performative);
    }

    /** Heartbeats are passed over. */
    public Received next() throws IOException {
        while (true) {
            Amqp1Frame frame = frames.peek();
            if (frame == null) {
                fill();
                continue;
            }
            frames.consume();
            received += frame.performative instanceof Transfer ? 1 : 0;
            if (frame.performative != null) {
                return new Received(frame.performative, Arrays.copyOfRange(frame.bytes, frame.payloadFrom, frame.to));
            }
        }
    }

    /** For a client that goes on by itself. Nothing may be left unread. */
    public Socket socket() {
        return socket;
    }

    private void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    private void header() throws IOException {
        while (frames.takeHeader() == null) {
            fill();
        }
    }

    private void fill() throws IOException {
        byte[] bytes = new byte[16 << 10];
        int count = socket.getInputStream().read(bytes);
        if (count < 0) {
            throw new EOFException();
        }
        frames.append(ByteBuffer.wrap(bytes, 0, count));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
