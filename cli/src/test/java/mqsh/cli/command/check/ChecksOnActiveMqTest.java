package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Relay;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.broker.BrokerFilter;
import org.apache.activemq.broker.BrokerPlugin;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.ConnectionContext;
import org.apache.activemq.broker.TransportConnection;
import org.apache.activemq.command.ConnectionInfo;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksOnActiveMqTest {
    private final EmbeddedActiveMq activeMq = EmbeddedActiveMq.shared();
    private Cli mqsh;

    @BeforeEach
    void pointAtTheBroker(@TempDir Path home) {
        mqsh = Cli.in(home).on(activeMq.url(), activeMq.api());
    }

    @Test
    void expectsAndWaits() {
        String queue = "checks." + UUID.randomUUID();
        mqsh.ok("send", queue, "other", "--create");
        mqsh.ok("expect", queue, "--where", ".body == \"mine\"", "--", "mqsh", "send", queue, "mine");
        mqsh.ok("wait", "--queue", queue, "--messages", "1", "--exactly");
        mqsh.ok("expect", queue);
        mqsh.ok("wait", "--queue", queue, "--empty");
        mqsh.run("fault", "drop").assertFailed(7, "embedded");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStalledNetworkIsNoProofThatATopicIsQuiet(boolean stomp) throws IOException {
        String topic = "topic://checks." + UUID.randomUUID();
        Path gate = mqsh.home().resolve("gate");
        String command = "echo started; until [ -e " + gate + " ]; do sleep 0.01; done";
        try (Relay relay = new Relay(stomp ? activeMq.stompPort() : activeMq.openWirePort(), Long.MAX_VALUE);
                Cli.Running expect = mqsh.on((stomp ? "stomp://" : "tcp://") + EmbeddedActiveMq.USER + ":"
                                + EmbeddedActiveMq.PASSWORD + "@127.0.0.1:" + relay.port())
                        .start("expect", topic, "--none", "--timeout", "0", "--", "sh", "-c", command)
                        .awaitErr("started")) {
            relay.stall(Cli.PATIENCE);
            mqsh.ok("send", topic, "x");
            Files.createFile(gate);
            relay.stall(Duration.ofSeconds(1));

            expect.finish().assertFailed(1, "one arrived");
        }
    }

    @Test
    void doctorFailsWhenActiveMqsMemoryIsFull() {
        try (EmbeddedActiveMq full = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {})) {
            Cli there = mqsh.on(full.url(), full.api());
            assertThat(there.ok("doctor").out()).containsPattern("ok +alarms");
            there.ok("send", "q", "x".repeat(10_000), "--create");

            full.broker().getSystemUsage().getMemoryUsage().setLimit(1000);

            there.run("doctor").assertFailed(1, "the alarms check", "memoryUsage");
        }
    }

    @Test
    void doctorFailsWhenArtemisFindsItsDiskFull(@TempDir Path data) {
        assertThat(mqsh.on(EmbeddedArtemis.shared().url()).ok("doctor").out()).containsPattern("ok +alarms");
        try (EmbeddedArtemis full = EmbeddedArtemis.start("", configuration -> {
            configuration
                    .setPersistenceEnabled(true)
                    .setJournalType(JournalType.NIO)
                    .setJournalFileSize(1 << 20)
                    .setMaxDiskUsage(0)
                    .setDiskScanPeriod(50);
            configuration.setBrokerInstance(data.toFile());
        })) {
            await().atMost(Cli.PATIENCE).until(full.server().getPagingManager()::isDiskFull);

            mqsh.on(full.url()).run("doctor").assertFailed(1, "the alarms check", "max-disk-usage");
        }
    }

    @Test
    void doctorTellsASoundBrokerFromARefusedLogin() {
        mqsh.ok("doctor");
        mqsh.on(activeMq.url().replaceFirst("://(.*@)?", "://admin:wrong@"))
                .run("doctor")
                .assertFailed(1, "the login check");
        mqsh.on("stomp://admin:wrong@127.0.0.1:" + activeMq.stompPort())
                .run("doctor")
                .assertFailed(1, "the login check");
    }

    /** ActiveMQ does this whenever it refuses a login before it has finished setting the connection up. */
    @Test
    void aLoginThatIsRefusedByClosingTheConnectionIsStillNamed() {
        AtomicBoolean hangsUp = new AtomicBoolean();
        BrokerPlugin hangingUp = next -> new BrokerFilter(next) {
            @Override
            public void addConnection(ConnectionContext context, ConnectionInfo info) throws Exception {
                if (hangsUp.getAndSet(false)) {
                    ((TransportConnection) context.getConnection()).stopAsync();
                }
                throw new SecurityException("User name or password is invalid.");
            }
        };
        try (EmbeddedActiveMq hasty = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService broker) {
                broker.setPlugins(new BrokerPlugin[] {hangingUp});
            }
        })) {
            for (String url : List.of(hasty.url(), "stomp://admin:wrong@127.0.0.1:" + hasty.stompPort())) {
                hangsUp.set(true);
                mqsh.on(url, hasty.api()).run("doctor").assertFailed(1, "the login check");
                assertThat(hangsUp).isFalse();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"activemq", "artemis"})
    void waitDoesNotPassOnABrokerThatIsDown(String scheme) throws IOException {
        try (ClosedPort closed = new ClosedPort()) {
            mqsh.on(scheme + "://" + closed.address())
                    .run("wait", "--timeout", "0")
                    .assertFailed(3, "cannot reach");
        }
    }
}
