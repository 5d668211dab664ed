package mqsh.cli.driver.amqp1;

import static mqsh.testing.RawAmqp1.message;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import mqsh.cli.contract.BrowsingContract;
import mqsh.cli.contract.QueueContract;
import mqsh.cli.contract.RequestReplyContract;
import mqsh.cli.contract.TopicContract;
import mqsh.cli.testing.Outcome;
import mqsh.model.FieldWriter;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.junit.jupiter.api.Test;

/** The contract suites, and what AMQP 1.0 adds to them, judged by the bytes on the wire. */
interface Amqp1Contract extends QueueContract, BrowsingContract, TopicContract, RequestReplyContract {
    RawAmqp1 rawClient() throws IOException;

    String addressOf(String queue);

    @SuppressWarnings("JavaUtilDate") // The codec's type for a timestamp.
    static List<byte[]> bareMessages() {
        Object properties = new Properties()
                .setMessageId(UnsignedLong.valueOf(5))
                .setCorrelationId(new Binary(new byte[] {0}))
                .setSubject("é")
                .setGroupSequence(3)
                .setCreationTime(1_700_000_000_999L);
        Object typed = new ApplicationProperties(new TreeMap<>(Map.of(
                "at",
                new Date(1_999),
                "char",
                'c',
                "id",
                new UUID(1, 2),
                "symbol",
                Symbol.valueOf("s"),
                "u",
                UnsignedLong.valueOf(-1))));
        return List.of(
                message(
                        properties,
                        typed,
                        new Data(new byte[] {1}),
                        new Data(new byte[300]),
                        new Footer(Map.of(Symbol.valueOf("x-sum"), 1))),
                message(properties, new AmqpValue<>("text")),
                message(new Data(Clients.utf8("text as data"))),
                message(new AmqpValue<>(Map.of("k", List.of(1L, 2.5)))),
                message(new AmqpSequence<>(List.of(1)), new AmqpSequence<>(List.of("two"))));
    }

    default String queueWith(List<byte[]> messages) throws IOException {
        String queue = newQueue();
        try (RawAmqp1 client = rawClient().attachSender(0, addressOf(queue))) {
            byte[] annotated = message(
                    new Header().setDurable(true),
                    new MessageAnnotations(Map.of(Symbol.valueOf("x-opt-mine"), Symbol.valueOf("kept"))));
            for (byte[] bare : messages) {
                assertThat(client.publish(
                                        0,
                                        new FieldWriter()
                                                .bytes(annotated)
                                                .bytes(bare)
                                                .toBytes())
                                .outcome())
                        .isInstanceOf(Accepted.class);
            }
        }
        return queue;
    }

    default List<byte[]> payloadsIn(String queue, int count) throws IOException {
        List<byte[]> payloads = new ArrayList<>();
        try (RawAmqp1 client = rawClient()) {
            client.send(RawAmqp1.receiver(0, addressOf(queue))).expect(Attach.class);
            client.send(RawAmqp1.flow(0, 0, count));
            while (payloads.size() < count) {
                payloads.add(client.nextPastFlows().payload());
            }
        }
        return payloads;
    }

    @Test
    default void moveDumpAndReplayKeepEverySectionAndType() throws IOException {
        List<byte[]> sent = bareMessages();
        String moved = newQueue();
        String replayed = newQueue();

        move(queueWith(sent), moved);
        Outcome dump = mqsh().ok("dump", moved, "--take");
        mqsh().withInput(dump.out()).ok("replay", "-", replayed);

        assertThat(dump.jsonLines().get(1).path("body").asText()).isEqualTo("text");
        assertThat(dump.jsonLines().get(3).at("/protocol_fields/amqp1/value").toString())
                .isEqualTo("{\"k\":[1,2.5]}");
        List<byte[]> arrived = payloadsIn(replayed, sent.size());
        for (int i = 0; i < sent.size(); i++) {
            assertThat(arrived.get(i))
                    .endsWith(sent.get(i))
                    .containsSequence(message(Symbol.valueOf("x-opt-mine"), Symbol.valueOf("kept")));
        }
    }

    @Test
    default void anEditChangesOnlyWhatItNames() throws IOException {
        String to = newQueue();

        StringBuilder edited = new StringBuilder();
        for (JsonNode line : mqsh().ok("dump", queueWith(bareMessages().subList(0, 2)), "--take")
                .jsonLines()) {
            ObjectNode message = ((ObjectNode) line).put("body", "new");
            message.remove("body_base64");
            message.withObjectProperty("headers").put("n", "added");
            edited.append(message).append('\n');
        }

        mqsh().withInput(edited.toString()).ok("replay", "-", to);

        List<byte[]> arrived = payloadsIn(to, 2);
        assertThat(arrived.get(0))
                .containsSequence(message("char", 'c'))
                .containsSequence(message("n", "added"))
                .containsSequence(message(new Data(Clients.utf8("new"))))
                .containsSequence(Clients.utf8("x-sum"));
        assertThat(arrived.get(1))
                .containsSequence(message(UnsignedLong.valueOf(5)))
                .endsWith(message(new AmqpValue<>("new")));
    }

    @Test
    default void aLargeBodyKeepsEveryByte() {
        String queue = newQueue();
        byte[] body = new byte[1_000_001];
        new Random(1).nextBytes(body);

        mqsh().withInput(body).ok("send", queue);

        assertThat(mqsh().ok("receive", queue, "-o", "raw", "-t", "60s").bytes())
                .isEqualTo(body);
    }

    @Test
    default void aMissingQueueIsNeitherCreatedNorWrittenTo() {
        String missing = newName();

        mqsh().run("send", missing, "x").assertFailed(4, missing);
        mqsh().run("receive", missing).assertFailed(4, missing);
        mqsh().run("peek", missing).assertFailed(4, missing);
        mqsh().ok("send", missing, "x", "--create");

        assertThat(drain(missing)).containsExactly("x");
    }

    @Test
    default void aHeaderThatCannotBeCarriedStopsTheSend() {
        mqsh().run("send", newQueue(), "x", "-H", "list:json=[1]").assertFailed(7, "cannot carry the header 'list'");
    }

    @Test
    default void aWrongPasswordIsRefusedAndNotShown() {
        String url = mqsh().variables().get("MQSH_URL").replaceFirst(":[^:@/]+@", ":wr0ng@");

        assertThat(mqsh().on(url)
                        .run("send", "q", "x")
                        .assertFailed(6, "refused the login")
                        .err())
                .doesNotContain("wr0ng");
    }
}
