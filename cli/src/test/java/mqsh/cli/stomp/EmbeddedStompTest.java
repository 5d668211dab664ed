package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import mqsh.broker.service.BrokerLimits;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract over the embedded broker's WebSocket, and the rest over TCP too. */
class EmbeddedStompTest implements ExchangesContract {
    private static EmbeddedBroker broker;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.apiUrl().replace("http", "ws") + "/ws");
    }

    @Override
    public AmqpBrokerUnderTest amqp() {
        return () -> Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
    }

    private Cli tcp() {
        return Cli.in(home).on(broker.url(Protocol.STOMP));
    }

    @Test
    void olderVersionsAcknowledgeToo() {
        for (String version : List.of("1.0", "1.1")) {
            String queue = queueOf(3);
            assertThat(tcp().ok("receive", queue, "-n", "2", "--connect-header", "accept-version=" + version)
                            .lines())
                    .isEqualTo(numbers(1, 2));
            assertThat(drain(queue)).containsExactly("3");
        }
        tcp().run("send", "topic://t", "x", "-H", "a=1\n2", "--connect-header", "accept-version=1.0")
                .assertFailed(7, "STOMP 1.0 cannot carry");
    }

    @Test
    void aMoveIntoAQueueThatFillsUpLosesNothing() {
        String from = queueOf(5);
        String to = amqp().queueWith("x-max-length=2", "x-overflow=reject-publish");
        tcp().run("move", from, to).assertFailed(6, "a full queue refused", "Moved 2 messages");
        assertThat(drain(to)).isEqualTo(numbers(1, 2));
        assertThat(drain(from)).isEqualTo(numbers(3, 5));
    }

    @Test
    void whatFollowsARefusedMessageIsNotInDoubt() {
        String to = amqp().queueWith("x-max-length=2", "x-overflow=reject-publish");
        assertThat(tcp().run("send", to, "x", "--count", "500")
                        .assertFailed(6, "Sent 2 messages")
                        .err())
                .doesNotContain("may have arrived");
        assertThat(drain(to)).hasSize(2);
    }

    @Test
    void aMoveStopsBeforeAHeaderLosesItsType() {
        String from = newQueue();
        String[] move = {"move", from, newQueue(), "--to-url", broker.url(Protocol.STOMP)};
        amqp().mqsh().ok("send", from, "x", "-H", "price:double=1.5");
        amqp().mqsh().run(move).assertFailed(7, "the type of the header 'price'", "--force");
        assertThat(drain(from)).containsExactly("x");
    }

    @Test
    void aHeaderOfUnknownEffectGoesToAQueueOnlyByForce() {
        String queue = queueOf(1);
        tcp().run("subscribe", queue, "-H", "tenant=a").assertFailed(6, "--force");
        assertThat(tcp().ok("subscribe", queue, "-H", "tenant=a", "-n", "1", "--force")
                        .lines())
                .containsExactly("1");
    }

    @Test
    void aDumpKeepsEveryHeaderAndItsType() {
        String queue = newQueue();
        amqp().mqsh().ok("send", queue, "x", "-H", "price:double=1.5", "-H", "order:json={\"lines\": [1]}");
        JsonNode overAmqp = amqp().mqsh().ok("dump", queue).json();

        tcp().run("move", queue, newQueue()).assertFailed(7, "the type of the header");
        JsonNode overStomp = tcp().ok("dump", queue, "--take").json();

        assertThat(overAmqp.at("/headers/order/lines/0").asInt()).isOne();
        for (String part : List.of("properties", "headers", "header_types")) {
            assertThat(overStomp.path(part)).isEqualTo(overAmqp.path(part));
        }
    }

    @Test
    void anUnroutableMessageIsExitFour() {
        tcp().run("send", "-e", "amq.direct", "-k", "nobody", "x").assertFailed(4, "nobody receives");
    }

    @Test
    void heartbeatsKeepAnIdleSubscriptionAlive() {
        String err = tcp().run("subscribe", "topic://quiet", "-t", "1200ms", "--connect-header", "heart-beat=400,400")
                .assertFailed(3)
                .err();
        assertThat(err).doesNotContain("lost the connection");
    }

    @Test
    void aBrokerThatHoldsPublishersBackIsExitEight() {
        try (EmbeddedBroker small = EmbeddedBroker.builder()
                .limits(new BrokerLimits(100_000, 100_000))
                .start()) {
            Cli.in(home)
                    .on(small.url(Protocol.STOMP))
                    .withInput("x".repeat(10_000))
                    .run("send", "q", "--create", "-n", "300", "--timeout", "1s")
                    .assertFailed(8, "did not answer", "may have arrived");
        }
    }

    @Test
    void aPortThatDoesNotSpeakStompIsExitFive() throws Exception {
        for (Protocol other : List.of(Protocol.AMQP, Protocol.HTTP)) {
            tcp().on("stomp://127.0.0.1:" + broker.port(other))
                    .run("send", "q", "x")
                    .assertFailed(5, "speaks STOMP");
        }
        tcp().on("ws://127.0.0.1:" + broker.port(Protocol.HTTP) + "/typo")
                .run("send", "q", "x")
                .assertFailed(5, "HTTP 404");
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            for (String scheme : List.of("stomp", "ws")) {
                tcp().on(scheme + "://127.0.0.1:" + silent.getLocalPort())
                        .run("send", "q", "x", "--connect-timeout", "200ms")
                        .assertFailed(5, "no answer in time");
            }
        }
    }

    @Test
    void replyStandsInForASpringApplicationOverEitherProtocol() {
        for (Cli backEnd : List.of(tcp(), amqp().mqsh())) {
            String name = newName();
            mqsh().run("request", "/app/" + name, "hi").assertFailed(4, "nobody receives");
            try (Cli.Running service =
                            backEnd.start("reply", "/app/" + name, "hello").awaitListening();
                    Cli.Running other = mqsh().start("subscribe", "/topic/" + name, "-n", "1")
                            .awaitListening()) {
                assertThat(mqsh().ok("request", "/app/" + name, "hi", "-t", "60s")
                                .lines())
                        .containsExactly("hello");
                assertThat(other.finish().lines()).containsExactly("hello");
            }
        }
    }

    @Test
    void anAnswerToAUserDestinationReachesTheSenderAlone() {
        for (Cli backEnd : List.of(tcp(), amqp().mqsh())) {
            String path = "/app/" + newName();
            try (Cli.Running service = backEnd.start("reply", path, "yours", "--to", "/user/queue/r")
                            .awaitListening();
                    Cli.Running sameUser = mqsh().start("subscribe", "/user/queue/r", "-n", "1")
                            .awaitListening()) {
                mqsh().ok("send", path, "from one who does not listen");
                service.awaitErr("no longer waits");

                assertThat(mqsh().ok("request", path, "hi", "--reply-to", "/user/queue/r", "-t", "60s")
                                .lines())
                        .containsExactly("yours");

                backEnd.ok("send", "/user/guest/queue/r", "for every guest");
                assertThat(sameUser.finish().lines()).containsExactly("for every guest");
            }
        }
    }
}
