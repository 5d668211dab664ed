package mqsh.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;

/** What a command left behind. */
public final class Outcome {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final int status;
    private final byte[] out;
    private final String err;

    public Outcome(int status, byte[] out, String err) {
        this.status = status;
        this.out = out;
        this.err = err;
    }

    public int status() {
        return status;
    }

    public byte[] bytes() {
        return out;
    }

    public String out() {
        return new String(out, UTF_8);
    }

    public String err() {
        return err;
    }

    public List<String> lines() {
        return out().lines().toList();
    }

    public JsonNode json() {
        return parse(out());
    }

    public List<JsonNode> jsonLines() {
        return out().lines().map(Outcome::parse).toList();
    }

    public Outcome assertOk() {
        assertThat(status).as("exit status; standard error: %s", err).isZero();
        return this;
    }

    /** The status, and a last line on standard error that has all the phrases and follows no stack trace. */
    public Outcome assertFailed(int expected, String... phrases) {
        assertThat(status).as("exit status; standard error: %s", err).isEqualTo(expected);
        assertThat(err).doesNotContain("\tat ");
        String last = err.lines().reduce((earlier, later) -> later).orElse("");
        assertThat(last).contains("mqsh: ");
        for (String phrase : phrases) {
            assertThat(last).contains(phrase);
        }
        return this;
    }

    private static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + text, e);
        }
    }
}
