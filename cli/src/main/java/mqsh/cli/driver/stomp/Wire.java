package mqsh.cli.driver.stomp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** What carries the frames. One thread reads, one writes, and any may close it, which ends the other two's waiting. */
interface Wire {
    /** Blocks. An empty buffer is the answer to a ping, and the end of the connection is an exception. */
    ByteBuffer read() throws IOException;

    /** Each array is one frame, or a heartbeat. An empty one is a ping, which a plain socket lacks. */
    void write(List<byte[]> frames) throws IOException;

    default boolean carries(byte[] body) {
        return true;
    }

    void close();
}
