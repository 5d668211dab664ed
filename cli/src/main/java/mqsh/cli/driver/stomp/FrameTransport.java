package mqsh.cli.driver.stomp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Carries a connection's bytes. One thread reads and one writes. Any thread may close it, which unblocks both. */
interface FrameTransport {
    /** Blocks. An empty buffer is the answer to a ping, and the end of the connection is an exception. */
    ByteBuffer read() throws IOException;

    /** Each array is one frame or a heartbeat. An empty array is a ping, which only a WebSocket or SockJS supports. */
    void write(List<byte[]> frames) throws IOException;

    default boolean carries(byte[] body) {
        return true;
    }

    void close();
}
