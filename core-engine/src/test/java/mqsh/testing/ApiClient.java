package mqsh.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;

/** A bare client of RabbitMQ's management API, independent of the product's own. Paths start after /api/. */
public record ApiClient(String url, String user, String password) {
    /** Of every user that {@link #putUser} makes. */
    public static final String PASSWORD = "test-password";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    public record Reply(int status, JsonNode json) {}

    public static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** Makes a virtual host with a unique name, in which this user may do anything. */
    public String createVhost() {
        String vhost = "test-" + UUID.randomUUID();
        call("PUT", "vhosts/" + vhost, "{}");
        permit(vhost, user, ".*", ".*", ".*");
        return vhost;
    }

    public void putUser(String name, String tags) {
        call("PUT", "users/" + segment(name), "{\"password\":\"%s\",\"tags\":\"%s\"}".formatted(PASSWORD, tags));
    }

    /** The same API, for a user that {@link #putUser} made. */
    public ApiClient as(String name) {
        return new ApiClient(url, name, PASSWORD);
    }

    public void permit(String vhost, String name, String configure, String write, String read) {
        call(
                "PUT",
                "permissions/" + segment(vhost) + "/" + segment(name),
                JSON.valueToTree(Map.of("configure", configure, "write", write, "read", read))
                        .toString());
    }

    public void deleteVhost(String vhost) {
        call("DELETE", "vhosts/" + segment(vhost), null);
    }

    /** A request that must succeed. */
    public JsonNode call(String method, String path, String body) {
        Reply reply = request(method, path, body);
        assertThat(reply.status()).as("%s %s: %s", method, path, reply.json()).isBetween(200, 299);
        return reply.json();
    }

    public Reply request(String method, String path, String body) {
        String login = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/api/" + path))
                .header("Authorization", "Basic " + login)
                .header("Content-Type", "application/json")
                .timeout(Duration.ofSeconds(60))
                .method(method, HttpRequest.BodyPublishers.ofString(body == null ? "" : body))
                .build();
        try {
            HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), JSON.readTree(response.body()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
