package mqsh.cli.driver.amqp1;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.amqp1.Addresses;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Outcome;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class Amqp1OnEmbeddedTest implements RabbitMqAmqp1Contract {
    @AutoClose
    private final EmbeddedBroker broker = EmbeddedBroker.start();

    private Path home;

    @BeforeAll
    void keepHome(@TempDir Path folder) {
        home = folder;
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.amqpUrl().replace("amqp:", "amqp1:"), broker.apiUrl());
    }

    @Test
    void aMissingVirtualHostIsARefusal() {
        mqsh().run("send", "q", "x", "--vhost", "absent").assertFailed(6, "Check the virtual host");
    }

    @Test
    void aMoveToAnotherProtocolStopsAtWhatOnlyThisOneCarries() throws IOException {
        for (Cli reader : List.of(mqsh(), overAmqp091())) {
            String from = queueWith(List.of(
                    RawAmqp1.message(new Data(Clients.utf8("plain"))),
                    RawAmqp1.message(new Properties().setSubject("s"), new Data(Clients.utf8("titled")))));
            String to = newQueue();

            reader.run("move", from, to, "--to-url", broker.url(Protocol.STOMP), "--to-api", broker.apiUrl())
                    .assertFailed(7, "cannot carry the subject", "--force");

            assertThat(drain(to)).containsExactly("plain");
            assertThat(drain(from)).containsExactly("titled");
        }
    }

    @Test
    void aFieldThatIsTooLongForItsPropertyIsNotDropped() throws IOException {
        String tooLong = "x".repeat(256);
        for (Properties properties : List.of(
                new Properties().setGroupId(tooLong),
                new Properties().setReplyTo(tooLong),
                new Properties().setContentType(tooLong))) {
            String from = queueWith(List.of(RawAmqp1.message(properties, new AmqpValue<>("x"))));

            mqsh().run("move", from, newQueue(), "--to-url", broker.url(Protocol.STOMP), "--to-api", broker.apiUrl())
                    .assertFailed(7, "of over 255 bytes");
        }
    }

    @Test
    void theLargestUnsignedNumbersAreNotShownAsNegative() throws IOException {
        String queue = queueWith(Amqp1Contract.bareMessages().subList(0, 1));

        assertThat(mqsh().ok("peek", queue, "--format", "{{.headers.u}}").lines())
                .containsExactly("18446744073709551615");
    }

    private Cli overAmqp091() {
        return mqsh().on(broker.amqpUrl(), broker.apiUrl());
    }

    private void assertArrivedWhole(String queue, List<byte[]> sent) throws IOException {
        List<byte[]> arrived = payloadsIn(queue, sent.size());
        for (int i = 0; i < sent.size(); i++) {
            assertThat(arrived.get(i)).endsWith(sent.get(i));
        }
    }

    @Test
    void overAmqp091EverySectionAndTypeIsKeptToo() throws IOException {
        List<byte[]> sent = new ArrayList<>(Amqp1Contract.bareMessages());
        sent.add(RawAmqp1.message(
                new ApplicationProperties(new TreeMap<>(Map.of("CC", "nobody", "bytes", new Binary(new byte[] {65})))),
                new Data(new byte[3_000])));
        String moved = newQueue();
        String replayed = newQueue();
        String copied = newQueue();

        overAmqp091().ok("move", queueWith(sent), moved);
        overAmqp091().ok("queue", "migrate", moved, "--arg", "x-queue-type=quorum", "--force");
        Outcome dump = overAmqp091().ok("dump", moved, "--take");
        overAmqp091().withInput(dump.out()).ok("replay", "-", replayed);
        overAmqp091()
                .ok(
                        "copy",
                        replayed,
                        copied,
                        "--to-url",
                        mqsh().variables().get("MQSH_URL"),
                        "--to-api",
                        broker.apiUrl());

        assertArrivedWhole(replayed, sent);
        assertArrivedWhole(copied, sent);
    }

    @Test
    void aDumpFromAmqp1IsReplayedWholeOverAmqp091() throws IOException {
        List<byte[]> sent = Amqp1Contract.bareMessages().subList(0, 2);
        String replayed = newQueue();

        overAmqp091().withInput(mqsh().ok("dump", queueWith(sent)).out()).ok("replay", "-", replayed);

        assertThat(overAmqp091().ok("peek", replayed).lines()).last().isEqualTo("text");
        assertArrivedWhole(replayed, sent);
    }

    @Test
    void overAmqp091AnEditAndARetryKeepTheRest() throws Exception {
        String from = queueWith(Amqp1Contract.bareMessages().subList(0, 1));
        String dead = newQueue();
        String origin = newName();
        mqsh().ok(
                        "queue",
                        "create",
                        origin,
                        "--arg=x-dead-letter-exchange=",
                        "--arg=x-dead-letter-routing-key=" + dead);

        overAmqp091().ok("move", from, origin, "--transform", ".headers.n = \"added\"");
        try (Connection other = Clients.connect(broker.amqpUrl())) {
            Channel channel = other.createChannel();
            GetResponse got = channel.basicGet(origin, false);
            assertThat(got.getProps().getHeaders()).containsKey("n");
            channel.basicReject(got.getEnvelope().getDeliveryTag(), false);
        }
        mqsh().ok("wait", "--queue", dead, "--messages", "1");
        overAmqp091().ok("dead-letters", "retry", dead);

        assertThat(payloadsIn(origin, 1).get(0))
                .containsSequence(RawAmqp1.message("é"))
                .containsSequence(RawAmqp1.message("n", "added"))
                .containsSequence(RawAmqp1.message("char", 'c'))
                .containsSequence(Clients.utf8("x-sum"));
    }

    @Test
    void overAmqp091SectionsMayBeLargerThanAFrame() throws IOException {
        Properties titled = new Properties().setSubject("s");
        String text = "x".repeat(100_000);
        String from = queueWith(List.of(
                RawAmqp1.message(titled, new AmqpValue<>(Collections.nCopies(25_000, 1L))),
                RawAmqp1.message(titled, new ApplicationProperties(Map.of("long", text)), new Data(new byte[1]))));
        String moved = newQueue();

        overAmqp091().ok("move", from, moved);

        var arrived = mqsh().ok("dump", moved).jsonLines();
        assertThat(arrived)
                .extracting(
                        message -> message.at("/protocol_fields/amqp1/subject").asText())
                .containsExactly("s", "s");
        assertThat(arrived.get(0).at("/protocol_fields/amqp1/value").size()).isEqualTo(25_000);
        assertThat(arrived.get(1).at("/headers/long").asText()).isEqualTo(text);
    }

    @Test
    void overAmqp091AnEditThatTheSectionsCannotHoldIsRefused() throws IOException {
        String from = queueWith(List.of(RawAmqp1.message(new Properties().setSubject("s"), new Data(new byte[1]))));
        String to = newQueue();

        overAmqp091()
                .run("move", from, to, "--transform", ".properties.cluster_id = \"c\"")
                .assertFailed(7, "cannot carry the property cluster_id");
        overAmqp091()
                .run("move", from, to, "--transform", ".headers.t = [1]")
                .assertFailed(7, "cannot carry the header 't'", "--force");
        overAmqp091().ok("move", from, to, "--transform", ".headers.t = [1]", "--force");

        assertThat(overAmqp091().ok("dump", to).out())
                .contains("\"subject\":\"s\"")
                .doesNotContain("\"t\":");
    }

    @Test
    void overAmqp091ATextValueStaysTextWhateverItsType() throws IOException {
        String from = queueWith(List.of(RawAmqp1.message(new Properties().setSubject("s"), new AmqpValue<>("text"))));
        String to = newQueue();

        overAmqp091()
                .withInput(mqsh().ok("dump", from).out())
                .ok("replay", "-", to, "--transform", ".properties.type = \"amqp-1.0\"");

        assertThat(drain(to)).containsExactly("text");
    }

    @Test
    void damagedSectionsInADumpAreNamed() {
        String line = """
                {"protocol_fields":{"amqp1":{"mapping":"converted","sections":"AFM="}},\
                "protocol_field_types":{"amqp1":{"sections":"bytes"}},"body":"1"}
                """;

        for (Cli sender : List.of(mqsh(), overAmqp091())) {
            sender.withInput(line).run("replay", "-", newQueue()).assertFailed(2, "sections cannot be read");
        }
    }

    @Test
    void aTerminalShowsTheSubject() throws IOException {
        String queue =
                queueWith(List.of(RawAmqp1.message(new Properties().setSubject("urgent"), new AmqpValue<>("x"))));

        assertThat(mqsh().atTerminal().ok("receive", queue).out())
                .contains("amqp1.subject:", "urgent")
                .doesNotContain("sections");
    }

    @Override
    public RawAmqp1 rawClient() throws IOException {
        return RawAmqp1.open(broker.port(Protocol.AMQP), "/");
    }

    @Override
    public String addressOf(String queue) {
        return Addresses.ofQueue(queue);
    }
}
