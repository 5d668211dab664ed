package mqsh.cli.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import mqsh.cli.testing.OnEmbedded;
import mqsh.cli.testing.Relay;
import mqsh.server.Protocol;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * When a STOMP server stalls near the end of {@code --count}, mqsh ends its subscription and makes a smaller one. The
 * messages that arrive at that very moment must not make it ask for one too many.
 */
class StalledServerTest extends OnEmbedded {
    /** More than the relay reads at once, so that holding one message back does not hold the one before it. */
    private static final String PADDING = ".".repeat(9000);

    @ParameterizedTest
    @ValueSource(ints = {14, 16, 17})
    void noMessagePastTheCountIsDelivered(int firstHeldBack) throws IOException {
        int count = 20;
        mqsh.ok("send", "q", PADDING + "<{{seq}}>", "--template", "--create", "--count", String.valueOf(count + 1));

        try (Relay relay =
                new Relay(URI.create(broker.embedded().url(Protocol.STOMP)).getPort(), Long.MAX_VALUE)) {
            relay.before(("<" + firstHeldBack + ">").getBytes(UTF_8), () -> holdUntilUnsubscribed(relay));
            assertThat(mqsh.on("stomp://127.0.0.1:" + relay.port())
                            .ok("receive", "q", "--count", String.valueOf(count), "--timeout", "1m")
                            .lines())
                    .hasSize(count);
        }

        JsonNode next = mqsh.ok("receive", "q", "--timeout", "1m", "-o", "json").json();
        assertThat(next.path("body").asText()).endsWith("<" + (count + 1) + ">");
        assertThat(next.path("redelivered").asBoolean()).isFalse();
    }

    /** Runs on the thread that relays the server's frames. A client that has no need to unsubscribe gets them a little later. */
    private static void holdUntilUnsubscribed(Relay relay) {
        CompletableFuture<Boolean> unsubscribed = new CompletableFuture<>();
        relay.before("UNSUBSCRIBE".getBytes(UTF_8), () -> unsubscribed.complete(true));
        unsubscribed.completeOnTimeout(false, 400, TimeUnit.MILLISECONDS).join();
    }
}
