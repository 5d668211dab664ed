package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.transport.stomp.StompConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActiveMqTest implements PromiseContract {
    private final EmbeddedActiveMq broker = EmbeddedActiveMq.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url(), broker.api());
    }

    @Override
    public Connection connect() throws JMSException {
        return new ActiveMQConnectionFactory(broker.openWireUrl()
                        + "?jms.redeliveryPolicy.maximumRedeliveries=1&jms.redeliveryPolicy.initialRedeliveryDelay=0")
                .createConnection();
    }

    @Override
    public Connection application() throws JMSException {
        return new ActiveMQConnectionFactory(broker.openWireUrl()).createConnection();
    }

    @Override
    public void pause(String queue, boolean paused) throws Exception {
        var held = (org.apache.activemq.broker.region.Queue)
                broker.broker().getDestination(new org.apache.activemq.command.ActiveMQQueue(queue));
        if (paused) {
            held.pauseDispatch();
        } else {
            held.resumeDispatch();
        }
    }

    @Override
    public String deadLetterQueue() {
        return "ActiveMQ.DLQ";
    }

    @Override
    public int port() {
        return broker.openWirePort();
    }

    @Test
    void activeMqsOwnUrlsWork() {
        String queue = newQueue();
        mqsh().ok("-u", broker.openWireUrl() + "?wireFormat.tightEncodingEnabled=false", "send", queue, "1");
        Cli failover = mqsh().with(
                        "MQSH_URL",
                        "failover:(" + broker.openWireUrl() + ")?jms.userName=admin&jms.password=s3cret&pool.size=2");
        failover.ok("send", queue, "2");
        assertThat(failover.ok("peek", queue).lines()).containsExactly("1", "2");
        mqsh().run("-u", broker.openWireUrl() + "?nonsense=1", "send", queue, "x")
                .assertFailed(2, "nonsense");
    }

    @Test
    void aNameThatMeansManyQueuesIsRefused() {
        String queue = queueOf(1);
        mqsh().run("receive", ">", "--create").assertFailed(2, "wildcards");
        mqsh().run("queue", "delete", queue + ",other", "--force").assertFailed(2, "not one queue");
        assertThat(drain(queue)).containsExactly("1");
    }

    @Test
    void withoutJolokiaMessagesStillFlowAndTyposAreCaught() {
        Cli blind = mqsh().on(broker.url(), broker.api().replace("jolokia", "absent"));
        String queue = newQueue();
        blind.ok("send", queue, "{{seq}}", "--template", "-n", "999");
        blind.run("send", queue + "x", "lost").assertFailed(4, "Did you mean");
        blind.run("queue", "list").assertFailed(5, "not Jolokia", "--api");
        assertThat(blind.ok("dump", queue).err()).contains("999 messages", "cannot check");
        assertThat(blind.ok("move", queue, queue, "--to-url", broker.openWireUrl())
                        .err())
                .contains("Moved 999 messages");
        assertThat(blind.ok("receive", queue, "--all").lines()).isEqualTo(numbers(1, 999));
    }

    @Test
    void aQueueThatAnotherConsumerOwnsIsNotReportedAsEmpty() {
        String queue = newQueue();
        client(session -> {
            session.createConsumer(session.createQueue(queue + "?consumer.exclusive=true&consumer.prefetchSize=1"));
            return mqsh().run("receive", fill(queue, 5), "--all").assertFailed(6, "partial", "another consumer");
        });
    }

    @Test
    void aScriptSharesItsConnectionsAndAFullPoolIsAnError() throws Exception {
        String queue = queueOf(1);
        long before = broker.broker().getTotalConnections();
        mqsh().withInput(("send " + queue + " x\n").repeat(5) + "queue list\n").ok("run", "-");
        assertThat(broker.broker().getTotalConnections() - before).isEqualTo(1);
        mqsh().ok("-u", broker.url() + "?pool.size=3&pool.fill=eager", "send", queue, "x");
        assertThat(broker.broker().getTotalConnections() - before).isEqualTo(4);
        mqsh().on(broker.url() + "?pool.size=1&pool.wait=100ms", broker.api())
                .run("move", queue, newQueue())
                .assertFailed(5, "came free within 100ms", "pool.size");
        mqsh().run("-u", broker.url() + "?pool.size=0", "send", queue, "x").assertFailed(2, "pool.size");
    }

    @Test
    void aMessageAboveTheFrameLimitIsRefused() {
        mqsh().on(broker.url() + "?wireFormat.maxFrameSize=100000", broker.api())
                .run("send", newQueue(), "x".repeat(200_000))
                .assertFailed(6, "too large", "maxFrameSize");
    }

    @Test
    void whatAStompClientRejectedIsRetried() throws Exception {
        String queue = queueOf(1);
        StompConnection stomp = new StompConnection();
        stomp.open("127.0.0.1", broker.stompPort());
        stomp.sendFrame("CONNECT\naccept-version:1.2\n\n\0");
        stomp.receive();
        stomp.sendFrame("SUBSCRIBE\nid:1\nack:client-individual\ndestination:/queue/" + queue + "\n\n\0");
        stomp.sendFrame("NACK\nreceipt:1\nid:" + stomp.receive().getHeaders().get("ack") + "\n\n\0");
        stomp.receive();
        stomp.close();

        mqsh().ok("dead-letters", "retry", deadLetterQueue(), "--reason", "rejected");

        assertThat(drain(queue)).containsExactly("1");
    }

    @Test
    void withoutJolokiaASelectorReachesADeepMessageAndAbsenceNeedsEvidence() {
        Cli blind = mqsh().on(broker.url(), broker.api().replace("jolokia", "absent"));
        assertThat(blind.ok("receive", withNeedleBehind(900), "--selector", "wanted", "-t", "60s")
                        .lines())
                .hasSize(1);
        blind.run("expect", withNeedleBehind(300), "--none", "--selector", "wanted", "-t", "1ms")
                .assertFailed(1);
        String queue = queueOf(300);
        blind.ok("expect", queue, "--none", "--selector", "wanted", "-t", "1ms");
        blind.ok("expect", queue, "--none", "--where", "false", "-t", "1ms");
        assertThat(blind.run("expect", queueOf(900), "--none", "--selector", "wanted", "-t", "1ms")
                        .status())
                .isNotZero();
        client(session -> {
            session.createConsumer(session.createQueue(queue + ".>"));
            blind.ok("queue", "create", queue + ".a");
            return blind.run("expect", queue + ".a", "--none", "-t", "1ms").assertFailed(6, "consumer");
        });
    }

    @Test
    void aFaultyXPathIsAnErrorAndNoSelectorThatMatchesNothing() {
        mqsh().run("peek", queueOf(1), "--selector", "XPATH '//['").assertFailed(2, "faulty XPATH");
    }

    @Test
    void nothingIsMovedIntoATemporaryQueue() {
        String queue = queueOf(1);
        client(session -> mqsh().run(
                        "move", queue, session.createTemporaryQueue().getQueueName())
                .assertFailed(6, "temporary", "--force"));
    }

    @Test
    void acknowledgingRunsOfMessagesLeavesEveryOneThatWasPassedOver() {
        String queue = queueOf(1500);
        IntPredicate stays = n -> n == 1 || n % 400 == 0 || n % 400 == 2;
        Map<Boolean, List<String>> expected =
                numbers(1, 1500).stream().collect(Collectors.partitioningBy(n -> stays.test(Integer.parseInt(n))));

        assertThat(mqsh().ok(
                                "receive",
                                queue,
                                "--all",
                                "--where",
                                ".json != 1 and .json % 400 != 0 and .json % 400 != 2")
                        .lines())
                .isEqualTo(expected.get(false));
        assertThat(drain(queue)).isEqualTo(expected.get(true));
    }
}
