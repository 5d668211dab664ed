package mqsh.cli.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.cli.testing.Relay;
import mqsh.cli.testing.Streams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The promise, for any driver: whatever goes wrong, and however often, every message is still in its source or has reached
 * its destination, and what mqsh reported is true. A subclass supplies a queue as its vendor ships it, and judges with the
 * vendor's own client.
 *
 * <p>Each fault is tried on a seeded sample of the commands. {@code scripts/test-faults} tries all, with other seeds.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class FaultContract {
    private static final long SEED = Long.getLong("mqsh.faults.seed", 1);
    private static final boolean EVERYTHING = Boolean.getBoolean("mqsh.faults.all");
    private static final int SAMPLE = 3;
    private static final int FEW = 100;
    private static final int MANY = 3_000;
    private static final String MATCHES_LAST = "--where .body==\"m" + FEW + ".\"";

    /** On the broker's own port, or on a relay in front of it. Management goes to the broker directly. */
    protected abstract Cli mqsh(int port);

    protected abstract int port();

    /** A queue of the kind under test, which holds these persistent text messages. */
    protected abstract String queueOf(List<String> bodies) throws Exception;

    /** An empty queue that keeps all that it is sent. */
    protected abstract String newDestination() throws Exception;

    /** A queue that takes a few messages and then refuses, which mqsh learns only by sending. */
    protected abstract String refusingDestination() throws Exception;

    /** What an application gets, once the broker has taken back what lost connections held. */
    protected abstract List<String> consumeAll(String queue) throws Exception;

    /** How many failed deliveries a message survives; 0 if they are not counted. */
    protected abstract int deliveryLimit();

    /** False where the broker counts only some of them, so that kills need not end in a refusal. */
    protected boolean countsEveryKill() {
        return true;
    }

    /** Whether the driver can read messages and leave them: {@code peek}, {@code dump}, {@code copy}. */
    protected boolean browses() {
        return true;
    }

    /** Whether it can take by {@code --where}. */
    protected boolean filters() {
        return true;
    }

    /** Whether it has {@code dead-letters}. */
    protected boolean knowsDeadLetters() {
        return true;
    }

    private Random random(String purpose) {
        return new Random(SEED * 31 + (getClass().getSimpleName() + purpose).hashCode());
    }

    /** The first is always tried. */
    private List<String> sample(String... commands) {
        List<String> possible = Stream.of(commands)
                .filter(command -> (takes(command) || browses()) && (!command.contains("--where") || filters()))
                .filter(command -> !command.startsWith("dead-letters") || knowsDeadLetters())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(possible.subList(1, possible.size()), random(commands[0]));
        return EVERYTHING ? possible : possible.subList(0, Math.min(SAMPLE, possible.size()));
    }

    private static boolean takes(String command) {
        return !command.matches("(peek|copy|dump) (?!.*--take).*");
    }

    private int pastTheLimit() {
        return EVERYTHING ? 100 : deliveryLimit() + 3;
    }

    /** More options, for a driver that needs them to move. */
    protected List<String> moveOptions() {
        return List.of();
    }

    private String[] line(String command, String from, String to) {
        return Stream.concat(
                        Stream.of(command.split(" ")),
                        command.startsWith("move") ? moveOptions().stream() : Stream.of())
                .flatMap(word -> word.equals("FROM") ? source(from).stream() : Stream.of(word.equals("TO") ? to : word))
                .toArray(String[]::new);
    }

    /** The arguments with which a command reads that queue. */
    protected List<String> source(String queue) {
        return List.of(queue);
    }

    List<String> printing() {
        return sample(
                "receive FROM --all",
                "receive FROM",
                "subscribe FROM",
                "reply FROM answer",
                "dump FROM --take",
                "expect FROM --count 50",
                "receive FROM " + MATCHES_LAST,
                "peek FROM",
                "dump FROM");
    }

    List<String> sending() {
        return sample(
                "move FROM TO",
                "move FROM TO --where .body!=\"m2.\"",
                "copy FROM TO",
                "dead-letters retry FROM --to TO");
    }

    List<String> inBulk() {
        return sample(
                "move FROM TO",
                "dump FROM --take",
                "receive FROM --all",
                "copy FROM TO",
                "dead-letters retry FROM --to TO",
                "dump FROM");
    }

    @ParameterizedTest
    @MethodSource("printing")
    void aFailingOutputLosesNothing(String command) throws Exception {
        String from = queueOf(Ledger.bodies(FEW));
        Ledger ledger = new Ledger();

        for (int run = 0; run < pastTheLimit(); run++) {
            // The first run gets some way, so that the later ones meet messages that have been put back.
            long room = run == 0 && command.matches(".*(--all|--take|subscribe).*")
                    ? random(command).nextInt(200)
                    : 0;
            Outcome outcome = ledger.record(
                    mqsh(port()).withOutput(out -> Streams.fullAfter(out, room)).run(line(command, from, "")));
            assertThat(outcome.status()).as(outcome.err()).isIn(70, 6);
        }

        ledger.assertTrueTo(FEW, takes(command), consumeAll(from), List.of());
    }

    @ParameterizedTest
    @MethodSource("sending")
    void aFailingDestinationLosesNothing(String command) throws Exception {
        String from = queueOf(Ledger.bodies(FEW));
        String to = refusingDestination();
        Ledger ledger = new Ledger();

        for (int run = 0; run < pastTheLimit(); run++) {
            Outcome outcome = ledger.record(mqsh(port()).run(line(command, from, to)));
            assertThat(outcome.status()).as(outcome.err()).isIn(6, 8);
        }

        ledger.assertTrueTo(FEW, takes(command), consumeAll(from), consumeAll(to));
    }

    @ParameterizedTest
    @MethodSource("printing")
    void cutsWhileMessagesAreHeldLoseNothing(String command) throws Exception {
        String from = queueOf(Ledger.bodies(FEW));
        Ledger ledger = new Ledger();

        for (int run = 0; run < pastTheLimit(); run++) {
            try (Relay relay = new Relay(port(), Long.MAX_VALUE)) {
                ledger.record(mqsh(relay.port())
                        .withOutput(out -> cuttingFirst(relay))
                        .run(line(command, from, "")));
            }
            awaitReturn(from);
        }

        ledger.assertTrueTo(FEW, takes(command), consumeAll(from), List.of());
    }

    /** To the broker this is a kill: the connection goes while a message is in hand, and nothing is put back in order. */
    private static OutputStream cuttingFirst(Relay relay) {
        return new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                relay.close();
                throw new IOException("killed");
            }
        };
    }

    /** Waits until the broker has taken back what a lost connection held. Without it, a run may meet other messages. */
    protected void awaitReturn(String queue) throws Exception {}

    @ParameterizedTest
    @MethodSource("inBulk")
    void countsAreTrueAfterACutAtAnyByte(String command) throws Exception {
        String from = queueOf(Ledger.bodies(MANY));
        String to = newDestination();
        Random random = random(command);
        Ledger ledger = new Ledger();
        List<Integer> statuses = new ArrayList<>();

        while (statuses.size() < pastTheLimit() && !statuses.contains(0)) {
            // A command outlives a cut in its first questions, so the first cut comes once messages flow.
            int least = statuses.isEmpty() ? 40_000 : 1_000;
            try (Relay relay = new Relay(port(), least + random.nextInt(random.nextBoolean() ? 5_000 : 40_000))) {
                Outcome outcome = ledger.record(mqsh(relay.port()).run(line(command, from, to)));
                statuses.add(outcome.status());
                if (outcome.status() == 0 && !takes(command)) {
                    assertThat(outcome.err())
                            .as("a look that ends well is whole")
                            .contains(MANY + " messages");
                }
            }
            awaitReturn(from);
        }

        List<String> left = consumeAll(from);
        ledger.assertTrueTo(MANY, takes(command), left, consumeAll(to));
        assertThat(statuses).isSubsetOf(0, 5, 6, 8).containsAnyOf(5, 8);
        assertThat(takes(command) && statuses.contains(0) ? left : List.<String>of())
                .as("left after exit 0")
                .isEmpty();
    }

    @Test
    void interruptionsLoseAndDuplicateNothing() throws Exception {
        String from = queueOf(Ledger.bodies(MANY));
        Ledger ledger = new Ledger();
        List<String> everywhere = new ArrayList<>();

        for (int run = 0; run < (EVERYTHING ? pastTheLimit() : 3); run++) {
            CountDownLatch writing = new CountDownLatch(1);
            CountDownLatch release = new CountDownLatch(1);
            try (Cli.Running receive = mqsh(port())
                    .withOutput(out -> Streams.stalling(out, writing, release))
                    .start(line("receive FROM --all", from, ""))) {
                assertThat(writing.await(Cli.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                        .as(receive.err())
                        .isTrue();
                receive.cancel();
                release.countDown();
                everywhere.addAll(
                        ledger.record(receive.finish()).assertFailed(130).lines());
            }
        }

        List<String> left = consumeAll(from);
        ledger.assertTrueTo(MANY, true, left, List.of());
        everywhere.addAll(left);
        assertThat(everywhere).hasSize(MANY);
    }

    @Test
    void killsEndInARefusal() throws Exception {
        String from = queueOf(Ledger.bodies(1));
        Ledger ledger = new Ledger();

        for (int run = 0; run <= deliveryLimit() && !ledger.sawRefusal(); run++) {
            // Nobody reads the pipe, so the message is printed and still held.
            Process receive = mqsh(port())
                    .process(line("receive FROM --timeout 1m", from, ""))
                    .start();
            try {
                await().atMost(Cli.PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(10))
                        .until(() ->
                                !receive.isAlive() || receive.getInputStream().available() > 0);
                receive.toHandle().destroyForcibly();
                ledger.record(new Outcome(
                        receive.waitFor(),
                        new byte[0],
                        new String(receive.getErrorStream().readAllBytes(), UTF_8)));
            } finally {
                receive.destroyForcibly();
            }
            awaitReturn(from);
        }

        if (countsEveryKill()) {
            assertThat(ledger.sawRefusal()).isEqualTo(deliveryLimit() > 0);
        }
        ledger.assertTrueTo(1, false, consumeAll(from), List.of());
    }

    @Test
    void aFrozenBrokerEndsAMoveThatHasATimeout() throws Exception {
        String from = queueOf(Ledger.bodies(MANY));
        String to = newDestination();
        Ledger ledger = new Ledger();

        try (Relay relay = Relay.freezing(port(), 20_000 + random("freeze").nextInt(60_000));
                Cli.Running move = mqsh(relay.port()).start(line("move FROM TO --timeout 1s", from, to))) {
            // Without the option, the shortest of the usual time-outs is longer than this.
            await().atMost(Duration.ofSeconds(25)).until(move::hasEnded);
            assertThat(ledger.record(move.finish()).status()).as(move.err()).isIn(5, 8);
        }

        ledger.assertTrueTo(MANY, true, consumeAll(from), consumeAll(to));
    }

    @Test
    void aSlowRunAcknowledgesAsItGoes() throws Exception {
        String from = queueOf(Ledger.bodies(FEW));
        String to = newDestination();
        List<String> arrived = new ArrayList<>();

        try (Relay relay = new Relay(port(), Long.MAX_VALUE);
                Cli.Running move = mqsh(relay.port()).start(line("move FROM TO --rate 10", from, to))) {
            await().atMost(Cli.PATIENCE)
                    .until(() -> (arrived.addAll(consumeAll(to)) && arrived.size() >= 30) || move.hasEnded());
            relay.close();
            assertThat(arrived).as(move.err()).hasSizeGreaterThanOrEqualTo(30);
        }

        assertThat(consumeAll(from)).doesNotContainAnyElementsOf(Ledger.bodies(10));
    }
}
