package mqsh.cli.driver.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mqsh.cli.support.Json;

/**
 * A final answer, read to its end.
 *
 * @param headers by name, in any case
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the body.
public record WebResponse(int status, Map<String, List<String>> headers, byte[] body) {
    public Optional<String> header(String name) {
        return headers(name).stream().findFirst();
    }

    public List<String> headers(String name) {
        return headers.getOrDefault(name, List.of());
    }

    /** A missing node if the body is empty or is not JSON. */
    public JsonNode json() {
        try {
            return Json.read(new String(body, UTF_8));
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }
}
