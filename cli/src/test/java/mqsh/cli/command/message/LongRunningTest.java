package mqsh.cli.command.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.contract.AmqpBrokerUnderTest;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays, services and subscriptions that are paced, interrupted or let down half-way. */
class LongRunningTest implements AmqpBrokerUnderTest {
    @TempDir
    Path home;

    private EmbeddedBroker broker;

    @BeforeEach
    void start() {
        broker = EmbeddedBroker.start();
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.amqpUrl(), broker.apiUrl());
    }

    private static String line(String queue, Object body) {
        return "{\"queue\":\"" + queue + "\",\"body\":\"" + body + "\"}\n";
    }

    @Test
    void aBadLineIsReportedWithWhatWasSentAndCanBeSkipped() {
        String queue = newQueue();
        String dump = line(queue, 1) + "\n" + line(queue, 2) + "{\"body\": oops\n" + line(queue, 3);

        mqsh().withInput(dump).run("replay", "-").assertFailed(2, "line 4", "Sent 2 messages", "--from-line 4");
        mqsh().withInput(dump).ok("replay", "-", "--from-line", "5");

        assertThat(drain(queue)).isEqualTo(numbers(1, 3));
    }

    @Test
    void aReplayStopsExactlyAtAQueueThatIsMissing() {
        String queue = newQueue();
        String dump = line(queue, 1) + line(queue, 2) + line("absent", "x") + line(queue, 3);

        mqsh().withInput(dump)
                .run("replay", "-")
                .assertFailed(4, "line 3", "no queue 'absent'", "Sent 2 messages", "--from-line 3");
        mqsh().withInput(dump).ok("replay", "-", "--from-line", "3", "--create");

        assertThat(drain(queue)).isEqualTo(numbers(1, 3));
        assertThat(drain("absent")).containsExactly("x");
    }

    @Test
    void anInterruptedReplaySaysWhereToResume() {
        String queue = newQueue();
        String dump = numbers(1, 2000).stream().map(body -> line(queue, body)).collect(Collectors.joining());
        Outcome stopped;
        try (Cli.Running replay = mqsh().withInput(dump).atTerminal().start("replay", "-", "--rate", "20")) {
            stopped = replay.awaitErr("/s").interrupt().assertFailed(130, "interrupted", "To resume");
        }

        mqsh().withInput(dump)
                .ok("replay", "-", "--from-line", stopped.err().strip().replaceAll("(?s).* ", ""));

        assertThat(drain(queue)).isEqualTo(numbers(1, 2000));
    }

    @Test
    void aRecordingIsReplayedByItsOriginalRouteAndTiming() {
        String queue = boundQueue("amq.topic", "-k", "a.*");
        String recording = Stream.of("2030", "2031")
                .map(year -> "{\"exchange\":\"amq.topic\",\"routing_key\":\"a.b\",\"received_at\":\"" + year
                        + "-01-01T00:00:00Z\",\"body\":\"" + year + "\"}\n")
                .collect(Collectors.joining());

        mqsh().withInput(recording).run("replay", "-").assertFailed(2, "line 1", "--original-route");
        try (Cli.Running replay =
                mqsh().withInput(recording).start("replay", "-", "--original-route", "--original-timing")) {
            assertThat(mqsh().ok("receive", queue, "--timeout", "60s").lines()).containsExactly("2030");

            replay.interrupt().assertFailed(130, "Sent 1 message", "--from-line 2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aDumpAsWindowsSavesItReplaysTheSame(String encoding) {
        String queue = newQueue();
        byte[] saved = ("\uFEFF" + line(queue, "€😀") + " \n" + line(queue, 2))
                .replace("\n", "\r\n")
                .getBytes(Charset.forName(encoding));

        mqsh().withInput(saved).ok("replay", "-");

        assertThat(drain(queue)).containsExactly("€😀", "2");
    }

    @Test
    void aLineFromASlowPipeIsSentAtOnceAndCtrlCStillWorks() throws IOException {
        String queue = newQueue();
        try (PipedOutputStream pipe = new PipedOutputStream();
                Cli.Running send = mqsh().withInput(new PipedInputStream(pipe)).start("send", queue, "--lines")) {
            pipe.write("first\nunfinis".getBytes(UTF_8));
            pipe.flush();

            assertThat(mqsh().ok("receive", queue, "--timeout", "60s").lines()).containsExactly("first");
            send.interrupt().assertFailed(130, "Sent 1 message");
        }
    }

    @Test
    void anInterruptedMoveLeavesEachMessageInOnePlaceAndShowsABarOnlyOnATerminal() {
        String from = queueOf(1000);
        String to = newQueue();
        try (Cli.Running move = mqsh().atTerminal().start("move", from, to, "--rate", "20")) {
            assertThat(move.awaitErr(" left")
                            .interrupt()
                            .assertFailed(130, "Moved", "No others were removed")
                            .err())
                    .containsPattern("\\[#*-+] \\d+/1000");
        }

        assertThat(mqsh().ok("move", from, to, "--rate", "2000").err()).hasLineCount(1);
        assertThat(drain(to)).isEqualTo(numbers(1, 1000));
    }

    @Test
    void messagesMoveToAnotherBroker() {
        String queue = queueOf(3);
        try (EmbeddedBroker other = EmbeddedBroker.start()) {
            mqsh().ok("move", queue, queue, "--to-url", other.amqpUrl(), "--to-api", other.apiUrl(), "--create");

            assertThat(mqsh().on(other.amqpUrl(), other.apiUrl())
                            .ok("receive", queue, "--all")
                            .lines())
                    .isEqualTo(numbers(1, 3));
        }
        assertThat(ready(queue)).isZero();
    }

    @Test
    void aServiceOutlivesAnAskerThatLeftButNotAFailingCommand() {
        String queue = newQueue();
        mqsh().run("request", queue, "left", "--timeout", "1ms").assertFailed(3);
        mqsh().ok("send", queue, "fail", "--reply-to", newQueue());

        Outcome service =
                mqsh().run("reply", queue, "--exec", "grep -v fail").assertFailed(70, "status 1", "back in its queue");

        assertThat(service.err()).contains("no longer waits");
        assertThat(drain(queue)).containsExactly("fail");
    }

    @Test
    void aRequestTakesOnlyItsOwnAnswerFromASharedQueue() {
        String service = newQueue();
        String answers = newQueue();
        mqsh().ok("send", answers, "someone else's", "--correlation-id", "other");
        try (Cli.Running reply = mqsh().start("reply", service, "mine").awaitListening()) {
            assertThat(mqsh().ok("request", service, "?", "--reply-to", answers, "-t", "60s")
                            .lines())
                    .containsExactly("mine");
        }
        assertThat(drain(answers)).containsExactly("someone else's");
    }

    @Test
    void subscribeOutlivesARestartOfTheBroker() {
        try (Cli.Running subscriber =
                mqsh().start("subscribe", "topic://news", "--count", "2").awaitListening()) {
            mqsh().ok("send", "topic://news", "before");
            subscriber.awaitOut("before");

            Map<Protocol, Integer> ports = broker.ports();
            broker.close();
            subscriber.awaitErr("Reconnecting");
            broker = EmbeddedBroker.builder()
                    .listen(Protocol.AMQP, ports.get(Protocol.AMQP))
                    .listen(Protocol.HTTP, ports.get(Protocol.HTTP))
                    .start();
            subscriber.awaitErr("reconnected");
            mqsh().ok("send", "topic://news", "after");

            assertThat(subscriber.finish().assertOk().lines()).containsExactly("before", "after");
        }
    }

    @Test
    void theEmbeddedBrokersQuorumQueueOutlastsMoreLooksThanItsLimit() {
        String queue = fill(queueWith("x-queue-type=quorum"), 30);

        for (int look = 0; look < 25; look++) {
            assertThat(mqsh().ok("peek", queue).lines()).isEqualTo(numbers(1, 10));
        }
        assertThat(drain(queue)).isEqualTo(numbers(1, 30));
    }

    @Test
    void aDelayedMessageCountsAsSentAlthoughItIsReturned() {
        String exchange = newExchange("x-delayed-message", "x-delayed-type=fanout");
        String queue = boundQueue(exchange);

        mqsh().ok("send", "-e", exchange, "later", "--delay", "50ms");
        mqsh().run("send", "-e", "amq.fanout", "x", "--delay", "1h").assertFailed(7, "at once", "x-delayed-message");
        mqsh().run("send", queue, "x", "--delay", "1h").assertFailed(7, "x-delayed-message");

        assertThat(mqsh().ok("receive", queue, "--timeout", "60s").lines()).containsExactly("later");
        mqsh().run("exchange", "delete", exchange).assertFailed(6, "delayed messages");
    }
}
