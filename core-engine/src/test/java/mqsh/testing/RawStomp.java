package mqsh.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameDecoder;

/** A STOMP connection on loopback that sends whatever text it is given. */
public final class RawStomp implements AutoCloseable {
    public final Socket socket;
    private final FrameDecoder decoder = new FrameDecoder(1 << 20, 1 << 26);
    private final byte[] buffer = new byte[64 << 10];

    public RawStomp(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
    }

    /** Each header is {@code name:value}. */
    public Frame connect(String... headers) throws IOException {
        return write("CONNECT\naccept-version:1.2\n" + lines(headers) + "\n\0").next(Command.CONNECTED);
    }

    public RawStomp write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    public RawStomp send(String command, String body, String... headers) throws IOException {
        return write(command + "\n" + lines(headers) + "\n" + body + "\0");
    }

    /** Sends a frame whose receipt must be the next to arrive. */
    public Frame call(String command, String body, String... headers) throws IOException {
        return write(command + "\nreceipt:r\n" + lines(headers) + "\n" + body + "\0")
                .next(Command.RECEIPT);
    }

    /** Null when the server has closed the connection. */
    public Frame next() throws IOException {
        Frame frame;
        while ((frame = decoder.next()) == null) {
            int count = socket.getInputStream().read(buffer);
            if (count < 0) {
                return null;
            }
            decoder.append(ByteBuffer.wrap(buffer, 0, count));
        }
        return frame;
    }

    public Frame next(Command expected) throws IOException {
        Frame frame = next();
        assertThat(frame).as("the next frame").isNotNull();
        assertThat(frame.command()).as("%s", frame.headers()).isEqualTo(expected);
        return frame;
    }

    public String nextBody() throws IOException {
        return new String(next(Command.MESSAGE).body(), UTF_8);
    }

    private static String lines(String[] headers) {
        return headers.length == 0 ? "" : String.join("\n", headers) + "\n";
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
