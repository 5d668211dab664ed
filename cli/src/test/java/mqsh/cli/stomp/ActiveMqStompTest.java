package mqsh.cli.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.TextMessage;
import java.nio.file.Path;
import java.util.List;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.command.ActiveMQQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActiveMqStompTest implements StompContract {
    private final EmbeddedActiveMq activeMq = EmbeddedActiveMq.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on("stomp://127.0.0.1:" + activeMq.stompPort());
    }

    @Override
    public String newQueue() {
        return newName();
    }

    /** The broker knows how many there are, which saves waiting for silence. */
    @Override
    public List<String> drain(String queue) {
        try {
            int waiting =
                    activeMq.broker().getDestination(new ActiveMQQueue(queue)).browse().length;
            return waiting == 0
                    ? List.of()
                    : mqsh().ok("receive", queue, "-n", "" + waiting, "-t", "60s")
                            .lines();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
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
}
