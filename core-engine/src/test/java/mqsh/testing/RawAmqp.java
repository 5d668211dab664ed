package mqsh.testing;

import static mqsh.testing.Clients.utf8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.UnaryOperator;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;

/** A client at the level of frames, on channel 1, for what stock clients will not do: batch, stall or break the rules. */
public final class RawAmqp implements AutoCloseable {

    private static final int MAX_BODY_FRAME_BYTES = 131_064;

    public final Socket socket;
    public final DataInputStream in;

    public RawAmqp(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(120_000);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), 1 << 18));
    }

    public static RawAmqp open(int port, String vhost) throws IOException {
        RawAmqp client = new RawAmqp(port);
        client.send(protocolHeader()).expect(10, 10);
        client.send(startOk()).expect(10, 30);
        client.send(tuneOk(0), connectionOpen(vhost)).expect(10, 41);
        client.send(channelOpen()).expect(20, 11);
        return client;
    }

    public static byte[] protocolHeader() {
        return new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1};
    }

    public static byte[] startOk() {
        return method(
                0,
                10,
                11,
                m -> m.table(FieldTable.EMPTY)
                        .shortString("PLAIN")
                        .longBytes(utf8("\0guest\0guest"))
                        .shortString("en_US"));
    }

    public static byte[] tuneOk(int heartbeatSeconds) {
        return method(0, 10, 31, m -> m.uint16(2047).uint32(131_072).uint16(heartbeatSeconds));
    }

    public static byte[] connectionOpen(String vhost) {
        return method(0, 10, 40, m -> m.shortString(vhost).uint16(0));
    }

    public static byte[] channelOpen() {
        return method(1, 20, 10, m -> m.octet(0));
    }

    public static byte[] consume(String queue, boolean autoAck) {
        return consume(queue, "c", autoAck);
    }

    public static byte[] consume(String queue, String tag, boolean autoAck) {
        return method(
                1,
                60,
                20,
                m -> m.uint16(0)
                        .shortString(queue)
                        .shortString(tag)
                        .octet(autoAck ? 2 : 0)
                        .table(FieldTable.EMPTY));
    }

    /** Durable, and without waiting for an answer. */
    public static byte[] declareQueue(String name, FieldTable arguments) {
        return method(
                1, 50, 10, m -> m.uint16(0).shortString(name).octet(0b10010).table(arguments));
    }

    /** Without waiting for an answer. */
    public static byte[] bind(String queue, String exchange, String key) {
        return method(
                1,
                50,
                20,
                m -> m.uint16(0)
                        .shortString(queue)
                        .shortString(exchange)
                        .shortString(key)
                        .octet(1)
                        .table(FieldTable.EMPTY));
    }

    public static byte[] qos(int prefetch, boolean shared) {
        return method(1, 60, 10, m -> m.uint32(0).uint16(prefetch).octet(shared ? 1 : 0));
    }

    public static byte[] ack(long tag) {
        return method(1, 60, 80, m -> m.int64(tag).octet(0));
    }

    public static byte[] connectionClose() {
        return method(0, 10, 50, m -> m.uint16(200).shortString("").uint32(0));
    }

    public static byte[] confirmSelect() {
        return method(1, 85, 10, m -> m.octet(0));
    }

    public static byte[] publishMethod(String exchange, String key) {
        return method(
                1,
                60,
                40,
                m -> m.uint16(0).shortString(exchange).shortString(key).octet(0));
    }

    public static byte[] contentHeader(long bodySize, boolean persistent) {
        FieldWriter header = new FieldWriter().uint16(60).uint16(0).int64(bodySize);
        return frame(2, 1, (persistent ? header.uint16(0x1000).octet(2) : header.uint16(0)).toBytes());
    }

    public static byte[] publish(String exchange, String key, byte[] body, boolean persistent) {
        FieldWriter out =
                new FieldWriter().bytes(publishMethod(exchange, key)).bytes(contentHeader(body.length, persistent));
        for (int from = 0; from < body.length; from += MAX_BODY_FRAME_BYTES) {
            int to = Math.min(body.length, from + MAX_BODY_FRAME_BYTES);
            out.octet(3).uint16(1).uint32(to - from).bytes(body, from, to).octet(0xCE);
        }
        return out.toBytes();
    }

    public static byte[] method(int channel, int classId, int methodId, UnaryOperator<FieldWriter> arguments) {
        return frame(
                1,
                channel,
                arguments
                        .apply(new FieldWriter().uint16(classId).uint16(methodId))
                        .toBytes());
    }

    public static byte[] frame(int type, int channel, byte[] payload) {
        return new FieldWriter()
                .octet(type)
                .uint16(channel)
                .longBytes(payload)
                .octet(0xCE)
                .toBytes();
    }

    public RawAmqp send(byte[]... frames) throws IOException {
        for (byte[] frame : frames) {
            socket.getOutputStream().write(frame);
        }
        return this;
    }

    /** Passes over all other frames until so many bytes of bodies have arrived. */
    public void skipBodies(long bytes) throws IOException {
        for (long left = bytes; left > 0; ) {
            int type = in.readUnsignedByte();
            in.readShort();
            int size = in.readInt();
            in.skipNBytes(size + 1L);
            left -= type == 3 ? size : 0;
        }
    }

    /** The arguments of the next method frame, which must be this one. */
    public FieldReader expect(int classId, int methodId) throws IOException {
        while (true) {
            int type = in.readUnsignedByte();
            in.readShort();
            byte[] payload = in.readNBytes(in.readInt() + 1);
            if (type == 1) {
                FieldReader method = new FieldReader(payload);
                String arrived = method.uint16() + "." + method.uint16();
                if (!arrived.equals(classId + "." + methodId)) {
                    throw new IOException(
                            "expected " + classId + "." + methodId + ", got " + arrived + " " + Clients.text(payload));
                }
                return method;
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
