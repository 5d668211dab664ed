package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class SpringTest implements TopicContract {
    private static ConfigurableApplicationContext application;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
        application = SpringApplication.run(
                GreetingApplication.class,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--server.shutdown=immediate",
                "--spring.main.banner-mode=off");
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    private Cli at(String path) {
        return Cli.in(home)
                .on("ws://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + path);
    }

    @Override
    public Cli mqsh() {
        return at("/ws");
    }

    private static String ask(Cli cli, String destination, String body, String... options) {
        String[] line = new String[options.length + 4];
        System.arraycopy(new String[] {"request", destination, body, "--timeout=60s"}, 0, line, 0, 4);
        System.arraycopy(options, 0, line, 4, options.length);
        return cli.ok(line).out().strip();
    }

    @Test
    void aRequestListensWhereSpringAnswers() {
        assertThat(ask(mqsh(), "/app/greet", "Zoë €")).isEqualTo("Hello, Zoë €");
        assertThat(ask(mqsh(), "/app/announce", "rain", "--reply-to", "/topic/news"))
                .isEqualTo("News: rain");
        assertThat(ask(mqsh(), "/app/whoami", "?", "--reply-to", "/user/queue/me"))
                .isEqualTo("nobody");
        mqsh().run("request", "/app/unmapped", "?", "-t", "200ms").assertFailed(3, "no answer");
    }

    @Test
    void theWebSocketBehindSockJsIsFound() {
        assertThat(ask(at("/sockjs"), "/app/greet", "you")).isEqualTo("Hello, you");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/sockjs/", "/sockjs/websocket", "/sockjs/123/k2v0_abc/websocket"})
    void soItIsFromThePathsThatABrowserShows(String path) {
        assertThat(ask(at(path), "/app/greet", "you")).isEqualTo("Hello, you");
    }

    @Test
    void aSockJsEndpointThatOpensNoWebSocketSaysWhy() {
        at("/members").run("send", "/topic/x", "x").assertFailed(6, "redirects to /login, probably", "--http-header");
    }

    @Test
    void sockJsWorksWhereWebSocketIsTurnedOff() {
        String name = "\"€\\\n".repeat(5000) + ".";
        assertThat(ask(at("/polling"), "/app/greet", name)).isEqualTo("Hello, " + name);
        assertThat(ask(at("/polling/123/abc/websocket"), "/app/greet", "you")).isEqualTo("Hello, you");
        at("/polling")
                .withInput(new byte[] {(byte) 0xFF})
                .run("send", "/topic/x")
                .assertFailed(7, "not UTF-8 over SockJS");
    }

    @Test
    void sockJsMissesNothingWhenTheServerRenewsItsStream() {
        String padding = "x".repeat(4000);
        try (Cli.Running subscriber =
                at("/polling").start("subscribe", "/topic/stream", "-n", "80").awaitListening()) {
            at("/polling").ok("send", "/topic/stream", "{{seq}}" + padding, "--template", "-n", "80");
            assertThat(subscriber.finish().assertOk().lines())
                    .map(line -> line.replace(padding, ""))
                    .isEqualTo(numbers(1, 80));
        }
    }

    @Test
    void verboseShowsTheFramesOfItsOwnCommandWithoutSecrets() {
        Outcome outcome = at("/sockjs")
                .withInput("""
        request /app/greet Ada -t 60s --verbose -H X-Auth=hunter3
        send /topic/unseen x
        """)
                .ok("run", "-", "--connect-header", "ticket=hunter2", "--http-header", "Cookie=hunter4");
        assertThat(outcome.err())
                .contains(
                        "> GET /sockjs/websocket",
                        "> CONNECT",
                        "ticket:***",
                        "< CONNECTED",
                        "> SEND destination:/app/greet",
                        "| Hello, Ada")
                .doesNotContain("hunter", "destination:/topic/unseen");
    }

    @Test
    void aSubscriptionTakesHeadersAndSeveralDestinations() {
        try (Cli.Running subscriber = mqsh().start(
                        "subscribe", "/topic/one", "/topic/two", "-n", "2", "--verbose", "-H", "tenant=a")
                .awaitListening()) {
            mqsh().ok("send", "/topic/two", "2");
            mqsh().ok("send", "/topic/one", "1");
            Outcome outcome = subscriber.finish().assertOk();
            assertThat(outcome.lines()).containsExactlyInAnyOrder("1", "2");
            assertThat(outcome.err()).containsPattern("SUBSCRIBE destination:/topic/two .*tenant:a");
        }
        mqsh().run("subscribe", "/topic/one", "-H", "ack=client").assertFailed(2, "mqsh sets itself");
    }

    @Test
    void tokensTravelInConnectAndInTheHandshake() {
        at("/guarded").run("send", "/topic/x", "x").assertFailed(6, "HTTP 401", "--http-header");
        assertThat(ask(
                        at("/guarded"),
                        "/app/whoami",
                        "?",
                        "--reply-to=/user/queue/me",
                        "--http-header=Authorization: Bearer a=b",
                        "--connect-header=token=alice"))
                .isEqualTo("alice");
    }

    @Test
    void sendingClaimsNoConfirmationAndAsksForNoReceipt() {
        try (Cli.Running subscriber = mqsh().start("subscribe", "/topic/plain", "-n", "1", "-o", "json")
                .awaitListening()) {
            JsonNode result =
                    mqsh().ok("send", "/topic/plain", "x", "-o", "json").json();
            assertThat(result.path("confirmed").asBoolean(true)).isFalse();
            assertThat(subscriber.finish().json().path("body").asText()).isEqualTo("x");
        }
    }

    @Test
    void aBodyPastTheWebSocketLimitGoesInPiecesAndOnePastSpringsIsAnError() {
        String name = "€".repeat(15_000);
        assertThat(ask(mqsh(), "/app/greet", name)).isEqualTo("Hello, " + name);
        mqsh().run("send", "/topic/big", "x".repeat(70_000)).assertFailed(6, "exceeds");
    }

    @Test
    void nothingWaitsInSpringSoNothingCanBeMovedOrDumped() {
        mqsh().run("dump", "/queue/x", "--take").assertFailed(7, "subscribe");
        mqsh().run("move", "/queue/x", "/queue/y").assertFailed(7);
    }

    @Test
    void bytesThatAreNoTextArriveAsTheyWere() {
        byte[] body = {(byte) 0xFF, 0, 0};
        try (Cli.Running subscriber = mqsh().start("subscribe", "/topic/bytes", "-n", "1", "-o", "raw")
                .awaitListening()) {
            mqsh().withInput(body)
                    .run("send", "/topic/bytes", "--content-type", "image/png")
                    .assertFailed(7, "application/octet-stream");
            mqsh().withInput(body).ok("send", "/topic/bytes");

            assertThat(subscriber.finish().assertOk().bytes()).isEqualTo(body);
        }
    }

    @Test
    void anExpectationAndAScriptHearWhatIsSentToTheirOwnSession() {
        mqsh().run("expect", "/user/queue/errors", "--none", "-t", "60s", "--", "mqsh", "send", "/app/boom", "x")
                .assertFailed(1, "one arrived");

        assertThat(mqsh().withInput("""
        subscribe /user/queue/errors --background
        send /app/boom first
        expect /user/queue/errors --where '.body == "cannot last"' -t 60s -- mqsh send /app/boom last
        """).ok("run", "-").out()).contains("cannot first");
    }
}
