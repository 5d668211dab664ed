package mqsh.cli.driver.http;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request.
 *
 * @param path from the root of the host and with any query, already encoded
 * @param repeatable whether it may be sent again when a connection that had been kept open turns out to be dead
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the body.
public record WebRequest(
        String method, String path, Map<String, String> headers, byte @Nullable [] body, boolean repeatable) {}
