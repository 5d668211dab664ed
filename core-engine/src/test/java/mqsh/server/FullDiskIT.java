package mqsh.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker on a real file system of 24 MB, mounted in a namespace that only this test's processes share. */
class FullDiskIT {
    private static final int BODY_BYTES = 10_000;

    @TempDir
    Path folder;

    private Process namespace;

    @BeforeEach
    void mount() throws IOException {
        namespace = new ProcessBuilder(
                        "unshare",
                        "--map-root-user",
                        "--mount",
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=24m tmpfs \"$0\" && echo mounted && cat",
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(namespace.inputReader(UTF_8).readLine()).isEqualTo("mounted");
    }

    @AfterEach
    void unmount() {
        namespace.destroy();
    }

    @Test
    void aBacklogOfMostOfTheDiskExpiresIntoAnotherQueue() throws Exception {
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            channel.queueDeclare("dead", true, false, false, null);
            channel.queueDeclare(
                    "q",
                    true,
                    false,
                    false,
                    Map.of(
                            "x-message-ttl",
                            600_000,
                            "x-dead-letter-exchange",
                            "",
                            "x-dead-letter-routing-key",
                            "dead"));
            publish(channel, 1500, "q");
            new ApiClient("http://127.0.0.1:" + broker.ports().get(Protocol.HTTP), "guest", "guest")
                    .call("POST", "mqsh/faults/advance", "{\"ms\":600000}");
            await().atMost(Duration.ofSeconds(60)).until(() -> channel.messageCount("dead") == 1500);
            assertThat(Clients.drain(channel, "dead")).hasSize(1500);
            awaitJournalBelow(2_000_000);
            publish(channel, 10, "q");
        }
        try (BrokerProcess broker = start()) {
            assertThat(broker.channel().messageCount("dead")).isZero();
        }
    }

    @Test
    void drainingFreesAFullDiskAcrossRestarts() throws Exception {
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            channel.queueDeclare("a", true, false, false, null);
            channel.queueDeclare("b", true, false, false, null);
            publish(channel, 700, "a", "b");
            fillDisk();
            assertThat(Clients.drain(channel, "a")).hasSize(700);
        }
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            assertThat(channel.messageCount("a")).isZero();
            awaitJournalBelow(9_000_000);
            assertThat(Clients.drain(channel, "b")).hasSize(700);
            awaitJournalBelow(2_000_000);
            publish(channel, 1, "a");
        }
        try (BrokerProcess broker = start()) {
            assertThat(broker.channel().messageCount("a")).isOne();
            assertThat(broker.channel().messageCount("b")).isZero();
        }
    }

    @Test
    void aDeclarationIsOnDiskWhenAnsweredOrElseIsRefused() throws Exception {
        List<String> answered = new ArrayList<>();
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 1000; i++) {
                            fillDisk();
                            answered.add(channel.queueDeclare("q" + i, true, false, false, null)
                                    .getQueue());
                        }
                    })
                    .hasStackTraceContaining("reply-code=506")
                    .hasStackTraceContaining("cannot write the journal");
            assertThat(broker.channel()
                            .queueDeclare("q0", true, false, false, null)
                            .getQueue())
                    .as("one that is on disk")
                    .isEqualTo("q0");
        }
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            for (String queue : answered) {
                assertThat(channel.messageCount(queue)).isZero();
            }
        }
    }

    @Test
    void aMessageThatCannotFitIsRefusedAndHoldsNothingUp() throws Exception {
        try (BrokerProcess broker = start()) {
            Channel channel = broker.channel();
            channel.queueDeclare("q", true, false, false, null);
            publish(channel, 1600, "q");
            assertThatThrownBy(() -> {
                        channel.basicPublish("", "q", BrokerFixture.persistent().build(), new byte[9_000_000]);
                        channel.waitForConfirmsOrDie(60_000);
                    })
                    .hasStackTraceContaining("the disk has no room");
            publish(broker.channel(), 1, "q");
        }
    }

    private BrokerProcess start() throws IOException {
        return BrokerProcess.start(
                List.of(
                        "nsenter",
                        "--target",
                        "" + namespace.pid(),
                        "--user",
                        "--mount",
                        "--preserve-credentials",
                        "--wd"),
                folder,
                8 << 20,
                "128m");
    }

    private static void publish(Channel channel, int rounds, String... queues) throws Exception {
        channel.confirmSelect();
        for (int i = 0; i < rounds * queues.length; i++) {
            channel.basicPublish(
                    "", queues[i % queues.length], BrokerFixture.persistent().build(), new byte[BODY_BYTES]);
        }
        channel.waitForConfirmsOrDie(60_000);
    }

    private File mounted() {
        return new File("/proc/" + namespace.pid() + "/root" + folder);
    }

    private void fillDisk() {
        assertThatThrownBy(() -> {
                    try (OutputStream out = Files.newOutputStream(
                            mounted().toPath().resolve("other"),
                            StandardOpenOption.CREATE,
                            StandardOpenOption.APPEND)) {
                        for (int page = 0; page < 10_000; page++) {
                            out.write(new byte[4096]);
                        }
                    }
                })
                .isInstanceOf(IOException.class);
    }

    private void awaitJournalBelow(long bytes) {
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Stream.of(mounted().listFiles((parent, name) -> name.endsWith(".journal")))
                                .mapToLong(File::length)
                                .sum()
                        < bytes);
    }
}
