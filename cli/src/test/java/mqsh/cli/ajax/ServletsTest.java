package mqsh.cli.ajax;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mqsh.cli.testing.ActiveMqServlets;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServletsTest {
    private static EmbeddedActiveMq activeMq;
    private static EmbeddedBroker embedded;

    @TempDir
    static Path home;

    @BeforeAll
    static void start() {
        embedded = EmbeddedBroker.start();
        activeMq = ActiveMqServlets.shared();
    }

    @AfterAll
    static void stop() {
        embedded.close();
    }

    private static boolean confirmed(Cli cli, String option) {
        return cli.ok("send", "confirmations", "x", option, "-ojson")
                .json()
                .path("confirmed")
                .asBoolean();
    }

    abstract static class OnActiveMq implements ServletContract {
        @Override
        public Cli other() {
            return Cli.in(home).on("stomp://127.0.0.1:" + activeMq.stompPort());
        }

        @Test
        void aNameThatMeansManyQueuesIsRefused() {
            mqsh().run("receive", "a,b", "--at-most-once").assertFailed(2, "not one queue");
        }

        @Test
        void whatIsNotWantedStaysAsItWas() {
            String queue = newName();
            other().ok("send", queue, "x", "-n", "3", "-H", "tenant=acme");

            mqsh().ok("receive", queue, "--at-most-once", "-t", "60s");

            assertThat(other().ok("receive", queue, "--all", "-o", "json").jsonLines())
                    .hasSize(2)
                    .allSatisfy(message -> {
                        assertThat(message.at("/headers/tenant").asText()).isEqualTo("acme");
                        assertThat(message.at("/properties/delivery_mode").asInt())
                                .isEqualTo(2);
                    });
        }

        @Test
        void aMessageThatWouldComeWithoutItsBodyIsNotTaken() {
            String queue = newName();
            other().ok("send", queue, "x", "--body-type", "bytes");

            mqsh().run("receive", queue, "--at-most-once").assertFailed(6, "leave out the body");

            assertThat(other().ok("receive", queue, "-t", "60s").lines()).containsExactly("x");
        }

        @Test
        void aDumpDoesNotDropHeaders() {
            String plain = newName();
            String marked = newName();
            other().ok("send", plain, "x");
            other().ok("send", marked, "x", "-H", "tenant=acme");

            mqsh().run("dump", marked, "--take", "--at-most-once").assertFailed(6, "only a message's body", "--lossy");

            assertThat(mqsh().ok("dump", plain, "--take", "--at-most-once", "-n", "1")
                            .lines())
                    .hasSize(1);
            assertThat(mqsh().ok("dump", marked, "--take", "--at-most-once", "-n", "1", "--lossy")
                            .lines())
                    .hasSize(1);
        }

        @Test
        void aBodyThatIsLostWithoutJolokiaIsAnError() {
            String queue = newName();
            other().ok("send", queue, "x", "--body-type", "bytes");

            mqsh().with("MQSH_API", activeMq.api() + "-typo")
                    .run("receive", queue, "--all", "--at-most-once")
                    .assertFailed(6, "gave no body");
        }

        @Test
        void aSelectorPicksAndAWrongPathIsAnError() {
            String queue = newName();
            other().ok("send", queue, "1", "-H", "colour=red");
            other().ok("send", queue, "2", "-H", "colour=blue");
            assertThat(mqsh().ok("receive", queue, "--at-most-once", "--selector", "colour = 'blue'", "-t", "60s")
                            .lines())
                    .containsExactly("2");

            String url = mqsh().variables().get("MQSH_URL");
            mqsh().on(url + "-typo").run("send", queue, "x").assertFailed(5, "path");
        }
    }

    @Nested
    class Ajax extends OnActiveMq {
        @Override
        public Cli mqsh() {
            return Cli.in(home).on("ajax+http://127.0.0.1:" + activeMq.httpPort() + "/amq");
        }

        @Test
        void withoutJolokiaOnlyAllCanBeTaken() {
            String queue = fill(newName(), 2);
            Cli blind = mqsh().with("MQSH_API", activeMq.api() + "-typo");

            blind.run("receive", queue, "--at-most-once").assertFailed(6, "every message", "--all");

            Outcome all = blind.ok("receive", queue, "--at-most-once", "--all");
            assertThat(all.lines()).containsExactlyInAnyOrder("1", "2");
            assertThat(all.err()).contains("taken for its end");
        }

        @Test
        void aReplayDoesNotMakeAPersistentMessageTransient() {
            mqsh().withInput("{\"body\": \"x\", \"properties\": {\"delivery_mode\": 2}}")
                    .run("replay", "-", newName())
                    .assertFailed(7, "persistence");
        }

        @Test
        void sendingIsNotConfirmed() {
            assertThat(confirmed(mqsh(), "-n1")).isFalse();
        }

        @Test
        void aQuietListenerOutlivesItsPolls() {
            try (Cli.Running subscriber =
                    mqsh().start("subscribe", "topic://slow", "-n", "2").awaitListening()) {
                other().ok("send", "topic://slow", "{{seq}}", "--template", "-n", "2", "--rate", "0.6");
                assertThat(subscriber.finish().assertOk().lines()).isEqualTo(numbers(1, 2));
            }
        }
    }

    @Nested
    class Rest extends OnActiveMq {
        @Override
        public Cli mqsh() {
            return Cli.in(home).on("rest+http://127.0.0.1:" + activeMq.httpPort() + "/api/message");
        }

        @Test
        void aWrongLoginIsRefused() {
            mqsh().on(mqsh().variables().get("MQSH_URL").replace("://", "://admin:wrong@"))
                    .run("send", "q", "x")
                    .assertFailed(6);
        }

        @Test
        void onlyAPersistentMessageIsConfirmed() {
            assertThat(confirmed(mqsh(), "-n1")).isTrue();
            assertThat(confirmed(mqsh(), "--transient")).isFalse();
        }
    }

    @Nested
    class Embedded implements ServletContract {
        @Override
        public Cli mqsh() {
            return Cli.in(home).on("ajax+" + embedded.apiUrl() + "/amq");
        }

        @Override
        public Cli other() {
            return Cli.in(home).on(embedded.url(Protocol.STOMP));
        }

        @Test
        void sendingIsConfirmed() {
            assertThat(confirmed(mqsh(), "-n1")).isTrue();
        }
    }
}
