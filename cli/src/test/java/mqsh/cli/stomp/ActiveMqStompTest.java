package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import mqsh.cli.testing.Outcome;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.apache.activemq.broker.region.DestinationInterceptor;
import org.apache.activemq.broker.region.Queue;
import org.apache.activemq.broker.region.policy.PolicyEntry;
import org.apache.activemq.broker.region.policy.PolicyMap;
import org.apache.activemq.broker.region.virtual.CompositeQueue;
import org.apache.activemq.broker.region.virtual.VirtualDestination;
import org.apache.activemq.broker.region.virtual.VirtualDestinationInterceptor;
import org.apache.activemq.command.ActiveMQQueue;
import org.apache.activemq.command.ActiveMQTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActiveMqStompTest implements StompContract, JmsStompContract {
    private final EmbeddedActiveMq activeMq = EmbeddedActiveMq.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return withoutJolokia().with("MQSH_API", activeMq.api());
    }

    private Cli withoutJolokia() {
        return Cli.in(home).on("stomp://127.0.0.1:" + activeMq.stompPort());
    }

    @Override
    public ConnectionFactory factory() {
        // Otherwise a new connection takes a temporary queue for deleted until its advisory has arrived.
        return new ActiveMQConnectionFactory(activeMq.openWireUrl() + "?jms.watchTopicAdvisories=false");
    }

    @Override
    public String newQueue() {
        return newName();
    }

    @Test
    void aSelectorTakesOnlyItsMatch() {
        String queue = newQueue();
        mqsh().ok("send", queue, "1", "-H", "colour=red");
        mqsh().ok("send", queue, "2", "-H", "colour=blue");
        mqsh().run("receive", queue, "--selector", "colour =").assertFailed(6, "colour =");
        mqsh().run("receive", queue, "--where", ".json == 2").assertFailed(6, "--selector");
        assertThat(mqsh().ok("receive", queue, "--selector", "colour = 'blue'").lines())
                .containsExactly("2");
        assertThat(mqsh().ok("receive", queue).lines()).containsExactly("1");
    }

    @Test
    void textIsATextMessageAndTheRestBytes() throws Exception {
        String queue = newQueue();
        mqsh().ok("send", queue, "€1");
        mqsh().withInput(new byte[] {'A', 0, 'B'}).ok("send", queue);
        try (JMSContext jms = new ActiveMQConnectionFactory(activeMq.openWireUrl()).createContext()) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
            assertThat(((TextMessage) consumer.receive(60_000)).getText()).isEqualTo("€1");
            assertThat(((BytesMessage) consumer.receive(60_000)).getBodyLength())
                    .isEqualTo(3);
        }
    }

    @Test
    void aWrongPasswordIsRefused() {
        mqsh().on("stomp://admin:wrong@127.0.0.1:" + activeMq.stompPort())
                .run("send", "q", "x")
                .assertFailed(6, "invalid");
    }

    @Test
    void replyGoesOnWhenTheAskerHasLeft() {
        String queue = newQueue();
        mqsh().run("request", queue, "ping", "--timeout", "10ms").assertFailed(3);

        assertThat(mqsh().ok("reply", queue, "pong", "--count", "1").err()).contains("no longer waits");
    }

    @Test
    void aMapMessageIsNotTakenWithoutItsBody() {
        String queue = newQueue();
        Cli openWire = mqsh().on(activeMq.url(), activeMq.api());
        openWire.ok("send", queue, "{\"n\":1}", "--body-type", "map", "--create");

        mqsh().run("receive", queue).assertFailed(6, "without a body", "activemq://");

        assertThat(openWire.ok("receive", queue, "-t", "60s").lines()).containsExactly("{\"n\":1}");
    }

    @Test
    void aNameThatMeansManyQueuesIsRefused() {
        String queue = produced(1);

        mqsh().run("move", "P.*", "P.a").assertFailed(2, "not one queue");
        mqsh().run("send", "a,b", "x").assertFailed(2, "not one queue");
        mqsh().run("receive", "r.>", "--all").assertFailed(2, "not one queue");
        mqsh().run("receive", "/a," + queue).assertFailed(2, "not one queue");
        mqsh().run("subscribe", "topic://a," + queue, "-t", "300ms").assertFailed(3);

        assertThat(consume(queue, 1)).hasSize(1);
    }

    @Test
    void aPausedQueueIsNotTakenForAnEmptyOne() throws Exception {
        String queue = fill(newName(), 2);
        ((Queue) activeMq.broker().getDestination(new ActiveMQQueue(queue))).pauseDispatch();

        try (Cli.Running counted = mqsh().start("dump", queue, "--take");
                Cli.Running browsed = withoutJolokia().start("dump", queue, "--take")) {
            counted.finish().assertFailed(6, "may be paused");
            browsed.finish().assertFailed(6, "may be paused");
        }
    }

    @Test
    void withoutJolokiaABrowseShowsWhereAQueueEnds() {
        String queue = produced(300);

        assertThat(withoutJolokia()
                        .ok("dump", queue, "--take", "--selector", "n = 300", "--lossy")
                        .lines())
                .hasSize(1);
        Outcome rest = withoutJolokia().ok("receive", queue, "--all");

        assertThat(rest.lines()).isEqualTo(numbers(1, 299));
        assertThat(rest.err()).doesNotContain("taken for its end");
    }

    @Test
    void aQueueThatOnlyForwardsIsNoticedAtTheFirstMessage() {
        CompositeQueue sieve = new CompositeQueue();
        sieve.setName("sieve");
        sieve.setForwardTo(List.of(new ActiveMQTopic("nobody")));
        VirtualDestinationInterceptor virtual = new VirtualDestinationInterceptor();
        virtual.setVirtualDestinations(new VirtualDestination[] {sieve});
        try (EmbeddedActiveMq own = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService broker) {
                broker.setDestinationInterceptors(new DestinationInterceptor[] {virtual});
            }
        })) {
            Cli mqsh = Cli.in(home).on("stomp://127.0.0.1:" + own.stompPort(), own.api());
            mqsh.ok("send", "from", "x", "-n", "3");

            mqsh.run("move", "from", "sieve").assertFailed(6, "did not get");

            assertThat(mqsh.ok("receive", "from", "--all").lines()).hasSize(3);
        }
    }

    @Test
    void aScriptHearsItsOwnTemporaryQueue() {
        String service = newName();
        try (Cli.Running answering = mqsh().start("reply", service, "pong").awaitListening()) {
            assertThat(mqsh().ok(
                                    "expect",
                                    "/temp-queue/a",
                                    "-t",
                                    "60s",
                                    "--",
                                    "mqsh",
                                    "send",
                                    service,
                                    "ping",
                                    "--reply-to",
                                    "/temp-queue/a")
                            .lines())
                    .containsExactly("pong");
        }
    }

    @Test
    void anAnswerInASharedQueueIsFoundByTheRequestsMessageId() throws JMSException {
        assertAnsweredInASharedQueue(jakarta.jms.Message::getJMSMessageID);
    }

    @Override
    public long unacknowledged(String queue) throws Exception {
        return activeMq.broker()
                .getDestination(new ActiveMQQueue(queue))
                .getDestinationStatistics()
                .getMessages()
                .getCount();
    }

    @Test
    void aSelectorReachesPastThePageOfAQueueWithAPolicy() {
        try (EmbeddedActiveMq own = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {
            @Override
            public void broker(BrokerService broker) {
                PolicyMap policies = new PolicyMap();
                policies.setDefaultEntry(new PolicyEntry());
                broker.setDestinationPolicy(policies);
            }
        })) {
            Cli blind = Cli.in(home).on("stomp://127.0.0.1:" + own.stompPort());
            for (Cli mqsh : List.of(blind, blind.with("MQSH_API", own.api()))) {
                String queue = withLastMarked(mqsh, newName());

                assertThat(mqsh.ok("move", queue, newName(), "--selector", "last = 'yes'")
                                .err())
                        .contains("Moved 1 message");
            }
        }
    }

    private static String withLastMarked(Cli mqsh, String queue) {
        mqsh.ok("send", queue, "x", "-n", "1500");
        mqsh.ok("send", queue, "y", "-H", "last=yes");
        return queue;
    }
}
