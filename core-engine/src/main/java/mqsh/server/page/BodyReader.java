package mqsh.server.page;

import java.util.List;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** Decodes message bodies for the page. One thread calls it, and that is never the broker's thread. */
public interface BodyReader {
    /** A body that cannot be decoded is returned as it is, with the reason as a remark. */
    Decoded read(Message message);

    /**
     * A body as a person reads it.
     *
     * @param remarks what the body is, such as {@code gzip of 120} and {@code MessagePack}, or why it is not decoded
     * @param text null if the body is binary
     * @param content the bytes after unpacking
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Decoded(List<String> remarks, @Nullable String text, byte[] content) {}
}
