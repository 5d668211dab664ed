package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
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
        blind.run("expect", queue, "--scheduled", "--none", "-t", "1ms").assertFailed(6, "cannot know");
        mqsh().ok("expect", queue, "--scheduled", "--none", "-t", "1ms");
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
    void aRepeatingMessageIsTakenOnlyBySelectorAndForce() {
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
        mqsh().run("expect", queue, "--scheduled", "--none", "-t", "1ms").assertFailed(6, "cannot know");
        assertThat(mqsh().ok("move", queue, queue, "--scheduled", "--force").err())
                .contains("Moved 0");
        mqsh().ok("move", queue, queue, "--scheduled", "--force", "--selector", "AMQ_SCHEDULED_REPEAT = 5");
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

    @Test
    void aMessageWhoseTypeTheSchedulerHidesIsCarriedOnlyByForce() throws JMSException {
        String queue = newQueue();
        try (Connection connection = application()) {
            Session session = connection.createSession();
            Message message = session.createTextMessage("x");
            message.setJMSType("reminder");
            message.setLongProperty("AMQ_SCHEDULED_DELAY", 3_600_000);
            session.createProducer(session.createQueue(queue)).send(message);
        }

        mqsh().run("move", queue, queue, "--scheduled").assertFailed(6, "JMSType", "--force");
        mqsh().run("dump", queue, "later.jsonl", "--scheduled", "--take").assertFailed(6, "JMSType");
        assertThat(mqsh().ok("dump", queue, "--scheduled").err()).contains("JMSType");
        assertThat(counts(queue)).containsExactly(0L, 1L);
        mqsh().ok("move", queue, queue, "--scheduled", "--force");
        assertThat(drain(queue)).containsExactly("x");
    }

    @Test
    void theTypeSurvivesBeingScheduledAgainFromADump() {
        String queue = scheduled(1);
        mqsh().ok("dump", queue, "later.jsonl", "--scheduled", "--take");
        mqsh().ok("replay", "later.jsonl");

        assertThat(mqsh().ok("receive", queue, "--scheduled", "--all", "-o", "json")
                        .json()
                        .at("/properties/type")
                        .asText())
                .isEqualTo("reminder");
    }

    @Test
    void purgingATopicKeepsASubscriptionsNoLocal() throws JMSException {
        String topic = newName();
        subscribe(topic, topic);
        mqsh().ok("topic", "purge", topic, "--force");
        mqsh().ok("send", "topic://" + topic, "after", "-H", "region=eu");

        subscribe(topic, topic);
        assertThat(mqsh().ok("receive", "topic://" + topic, "--durable", "audit", "--all")
                        .lines())
                .containsExactly("after", "1", "2", "3");
    }
}
