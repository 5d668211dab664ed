package mqsh.cli.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import java.nio.file.Path;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtemisStompTest implements TopicContract, RequestReplyContract {
    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(EmbeddedArtemis.shared().url().replace("artemis:", "stomp:"));
    }

    @Override
    public String newQueue() {
        return newName();
    }

    @Test
    void aQueueKeepsWhatIsNotTaken() {
        String queue = queueOf(5);
        assertThat(mqsh().ok("receive", queue, "--count", "2").lines()).isEqualTo(numbers(1, 2));
        assertThat(drain(queue)).isEqualTo(numbers(3, 5));
    }

    @Test
    void aQueueThatIsNamedAsATopicKeepsItsMessages() {
        String queue = queueOf(5);

        mqsh().run("subscribe", "topic://" + queue, "-n", "1").assertFailed(6, "is a queue");

        assertThat(drain(queue)).containsExactlyInAnyOrderElementsOf(numbers(1, 5));
    }

    @Test
    void aDuplicateIdDoesNotMakeAReplayVanish() {
        String queue = newQueue();
        mqsh().ok("send", queue, "1", "-H", "_AMQ_DUPL_ID=once");
        byte[] dump = mqsh().ok("dump", queue, "--take", "-n", "1").bytes();

        mqsh().withInput(dump).run("replay", "-", queue).assertFailed(7, "_AMQ_DUPL_ID", "--force");
        mqsh().withInput(dump).ok("replay", "-", queue, "--force");

        assertThat(mqsh().ok("receive", queue, "-t", "60s").lines()).containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map    | {"a":1}
            map    | {"a":1,"b":2,"c":3}
            stream | [1,"a"]
            """)
    void aBodyThatStompCannotCarryIsNotTaken(String type, String body) {
        String queue = newQueue();
        Cli core = mqsh().on(EmbeddedArtemis.shared().url());
        core.ok("send", queue, body, "--body-type", type, "--create");

        mqsh().run("receive", queue, "-t", "60s").assertFailed(6, "without a body", "artemis://");

        assertThat(core.ok("receive", queue, "-t", "60s").lines()).containsExactly(body);
    }

    @Test
    void bytesThatAreNoneOrNulsAreABody() {
        String queue = newQueue();
        mqsh().ok("send", queue, "");
        mqsh().withInput(new byte[3]).ok("send", queue);
        mqsh().on(EmbeddedArtemis.shared().url()).withInput(new byte[4]).ok("send", queue, "--body-type", "bytes");

        assertThat(mqsh().ok("receive", queue, "-n", "3", "-o", "raw", "-t", "60s")
                        .bytes())
                .isEqualTo(new byte[7]);
    }

    /** The core API sets no routing type, so nothing shows that these messages are a queue's. */
    @Test
    void aFilterOnAQueueThatIsNamedAsATopicRemovesOnlyItsMatch() throws Exception {
        String queue = newName();
        Cli core = mqsh().on(EmbeddedArtemis.shared().url());
        core.ok("queue", "create", queue);
        try (Connection connection = new ActiveMQConnectionFactory(
                        "tcp://127.0.0.1:" + EmbeddedArtemis.shared().port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD)) {
            ClientSession session = ((ActiveMQSession) connection.createSession()).getCoreSession();
            for (String body : numbers(1, 3)) {
                session.createProducer(queue)
                        .send(session.createMessage(Message.BYTES_TYPE, true)
                                .writeBodyBufferBytes(body.getBytes(UTF_8)));
            }
        }

        assertThat(mqsh().ok("subscribe", "topic://" + queue, "--where", ".json == 3", "-n", "1")
                        .lines())
                .containsExactly("3");

        assertThat(core.ok("receive", queue, "--all").lines()).containsExactly("1", "2");
    }
}
