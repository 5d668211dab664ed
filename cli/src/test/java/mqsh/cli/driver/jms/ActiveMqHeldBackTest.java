package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActiveMqHeldBackTest implements HeldBackContract {
    private static EmbeddedActiveMq broker;

    @TempDir
    Path home;

    @BeforeAll
    static void start() {
        broker = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) {
                service.setSchedulerSupport(true);
            }
        });
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url(), broker.api());
    }

    private Cli withoutJolokia(EmbeddedActiveMq on) {
        return Cli.in(home).on(on.url(), on.api().replace("jolokia", "absent"));
    }

    @Override
    public Connection application() throws JMSException {
        return new ActiveMQConnectionFactory(broker.openWireUrl()).createConnection();
    }

    @Test
    void aBrokerWithoutASchedulerIsNotSentADelayedMessage() {
        EmbeddedActiveMq plain = EmbeddedActiveMq.shared();
        Cli mqsh = Cli.in(home).on(plain.url(), plain.api());
        String queue = newName();
        mqsh.ok("queue", "create", queue);

        for (Cli either : List.of(mqsh, withoutJolokia(plain))) {
            either.run("send", queue, "x", "--delay", "1h").assertFailed(7, "schedulerSupport");
            either.run("peek", queue, "--scheduled").assertFailed(7, "schedulerSupport");
        }
        assertThat(mqsh.ok("peek", queue).lines()).isEmpty();
    }

    @Test
    void withoutJolokiaTheSchedulerAndASubscriptionAreReachedAllTheSame() throws JMSException {
        String queue = scheduled(2);
        subscribe(queue, queue);
        Cli blind = withoutJolokia(broker);

        assertThat(blind.ok("receive", queue, "--scheduled", "--all").lines()).containsExactly("1", "2");
        assertThat(blind.ok("peek", "topic://" + queue, "--durable", "audit", "-n", "3", "--force")
                        .lines())
                .containsExactly("1", "2", "3");
        blind.run("peek", "topic://" + queue, "--durable", "other", "--force").assertFailed(5, "cannot tell");
    }

    @Test
    void aTopicsScheduledMessagesAreNotThoseOfTheQueueOfItsName() {
        String queue = scheduled(1);
        mqsh().run("receive", "topic://" + queue, "-t", "1ms").assertFailed(3);
        mqsh().ok("send", "topic://" + queue, "news", "--delay", "1h");

        assertThat(counts(queue)).containsExactly(1L, 1L);
        assertThat(mqsh().ok("peek", "topic://" + queue, "--scheduled").lines()).containsExactly("news");
    }

    @Test
    void aRepeatingMessageIsTakenOnlyByForce() {
        String queue = newQueue();
        mqsh().ok(
                        "send",
                        queue,
                        "x",
                        "--delay",
                        "1h",
                        "-H",
                        "AMQ_SCHEDULED_PERIOD:long=3600000",
                        "-H",
                        "AMQ_SCHEDULED_REPEAT:int=5");

        assertThat(mqsh().ok("move", queue, queue, "--scheduled").err())
                .contains("left 1 message", "ends all its repeats", "Moved 0");
        mqsh().ok("move", queue, queue, "--scheduled", "--force");
        assertThat(counts(queue)).containsExactly(1L, 0L);
    }

    @Test
    void aMessageThatTheSchedulerDoesNotShowMakesTheResultPartial() {
        String queue = newQueue();
        mqsh().ok("send", queue, "x", "--delay", "1h", "--ttl", "1ms");

        await().atMost(Cli.PATIENCE)
                .untilAsserted(
                        () -> mqsh().run("dump", queue, "--scheduled").assertFailed(6, "partial", "time to live"));
    }

    @Test
    void takingTheEarliestJobsLeavesKahaDbsIndexWhole() throws Exception {
        try (EmbeddedActiveMq onDisk = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService service) {
                service.setPersistent(true);
                service.setSchedulerSupport(true);
                service.setDataDirectoryFile(home.resolve("data").toFile());
            }
        })) {
            Cli mqsh = Cli.in(home).on(onDisk.url(), onDisk.api());
            mqsh.ok("send", "first", "1", "--delay", "1h", "--create");
            mqsh.ok("send", "first", "2", "--delay", "2h");
            mqsh.ok("send", "second", "3", "--delay", "3h", "--create");
            // A fourth time, with so many jobs that the index splits into two pages.
            int month = LocalDate.now(ZoneOffset.UTC).plusMonths(6).getMonthValue();
            mqsh.ok("send", "second", "4", "-H", "AMQ_SCHEDULED_CRON=0 0 1 " + month + " *", "-n", "60");

            assertThat(mqsh.ok("receive", "first", "--scheduled", "--all").lines())
                    .containsExactly("1", "2");
            assertThat(mqsh.ok("peek", "second", "--scheduled", "--all").lines())
                    .hasSize(61);
        }
    }

    @Test
    void aSubscriptionInUseIsLeftToItsApplication() throws JMSException {
        String topic = newName();
        try (Connection connection = application()) {
            connection.setClientID(topic);
            Session session = connection.createSession();
            session.createDurableSubscriber(session.createTopic(topic), "audit");

            mqsh().run("peek", "topic://" + topic, "--durable", "audit", "--force")
                    .assertFailed(6, "in use");
        }
    }
}
