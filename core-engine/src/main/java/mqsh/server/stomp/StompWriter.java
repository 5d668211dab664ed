package mqsh.server.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import mqsh.model.FieldWriter;
import mqsh.server.net.Outgoing;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.FrameEncoder;
import mqsh.stomp.StompVersion;
import org.jspecify.annotations.Nullable;

/** Writes one connection's frames. */
final class StompWriter {
    private final Outgoing outgoing;
    private final ObjIntConsumer<byte[]> written;

    StompVersion version = StompVersion.V1_2;

    /** The connection is closing, so nothing more is delivered to it. */
    boolean ending;

    /** @param written is told the body and the length of each frame */
    StompWriter(Outgoing outgoing, ObjIntConsumer<byte[]> written) {
        this.outgoing = outgoing;
        this.written = written;
    }

    boolean hasRoom() {
        return !ending && outgoing.hasRoom();
    }

    void send(Command command, Consumer<FrameEncoder> headers) {
        send(command, headers, Frame.NO_BODY);
    }

    void send(Command command, Consumer<FrameEncoder> headers, byte[] body) {
        FieldWriter buffer = outgoing.buffer();
        int before = buffer.size();
        FrameEncoder frame = new FrameEncoder(buffer, version, command);
        headers.accept(frame);
        int headBytes = buffer.octet('\n').size() - before;
        outgoing.body(body, 0, body.length);
        buffer.octet(0);
        written.accept(body, headBytes + body.length + 1);
    }

    void error(String reason, @Nullable String receipt) {
        byte[] body = (reason + "\n").getBytes(UTF_8);
        send(
                Command.ERROR,
                error -> {
                    error.header("message", reason)
                            .header("version", StompVersion.ALL)
                            .header("content-type", "text/plain")
                            .header(Frame.CONTENT_LENGTH, String.valueOf(body.length));
                    if (receipt != null) {
                        error.header(Frame.RECEIPT_ID, receipt);
                    }
                },
                body);
    }

    void heartbeat() {
        outgoing.buffer().octet('\n');
        written.accept(Frame.NO_BODY, 1);
    }
}
