package mqsh.server;

import static mqsh.testing.RawAmqp1.disposition;
import static mqsh.testing.RawAmqp1.flow;
import static mqsh.testing.RawAmqp1.message;
import static mqsh.testing.RawAmqp1.receiver;
import static mqsh.testing.RawAmqp1.text;
import static mqsh.testing.RawAmqp1.transfer;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.Faults;
import mqsh.model.FieldWriter;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Footer;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.Disposition;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.LinkError;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only the embedded broker has, over AMQP 1.0: faults, its clock, its journal and its limits. */
class Amqp1Test extends BrokerFixture {
    private static final byte[] BARE = message(
            new Properties().setSubject("s").setMessageId(new UUID(1, 2)),
            new ApplicationProperties(Map.of("c", 'c')),
            new AmqpValue<>(List.of(1L)),
            new Footer(Map.of(Symbol.valueOf("x-f"), 1)));

    private RawAmqp1 client;

    private void connect(BrokerBuilder builder, Map<String, Object> arguments) throws Exception {
        start(builder);
        declare("q", arguments);
        client = RawAmqp1.open(broker.port(Protocol.AMQP), "/").attachSender(0, "/queues/q");
    }

    private RawAmqp1 consume(String queue, int credit) throws IOException {
        client.send(receiver(1, "/queues/" + queue)).expect(Attach.class);
        return client.send(flow(1, 0, credit));
    }

    private static byte[] withHeader(Header header) {
        return new FieldWriter().bytes(message(header)).bytes(BARE).toBytes();
    }

    @AfterEach
    void hangUp() throws IOException {
        client.close();
    }

    @Test
    void aMessageKeepsItsBytesThroughARestartAndADeath(@TempDir Path folder) throws Exception {
        Map<String, Object> dying = Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead");
        connect(EmbeddedBroker.builder().dataDirectory(folder), dying);
        declare("dead", Map.of());
        assertThat(client.publish(0, withHeader(new Header().setDurable(true).setTimeToLive(60_000)))
                        .outcome())
                .isInstanceOf(Accepted.class);
        client.close();
        broker.close();
        connect(EmbeddedBroker.builder().dataDirectory(folder), dying);

        advance(Duration.ofMinutes(2));

        byte[] letter = consume("dead", 1).next().payload();
        assertThat(letter).endsWith(BARE);
        assertThat(Clients.text(letter)).contains("x-opt-deaths", "expired");
    }

    @Test
    void whatAConsumerAddsToAReturnedMessageSurvivesARestart(@TempDir Path folder) throws Exception {
        Map<String, Object> quorum = Map.of("x-queue-type", "quorum");
        connect(EmbeddedBroker.builder().dataDirectory(folder), quorum);
        client.publish(0, text("later")).outcome();
        client.publish(0, text("noted")).outcome();
        consume("q", 2);
        client.nextPastFlows();
        client.nextPastFlows();
        long due = Instant.parse("2030-01-01T01:00:00Z").toEpochMilli();
        client.send(disposition(0, new Modified(false, false, Map.of(Symbol.valueOf("x-opt-delivery-time"), due))))
                .send(disposition(1, new Modified(true, false, Map.of(Symbol.valueOf("x-opt-why"), "busy"))))
                .detach(1);
        client.close();
        broker.close();
        connect(EmbeddedBroker.builder().dataDirectory(folder), quorum);

        assertThat(Clients.text(consume("q", 1).nextPastFlows().payload()))
                .contains("x-opt-why", "busy")
                .endsWith("noted");
        client.send(disposition(0, Accepted.getInstance())).detach(1);
        assertThat(drain("q")).isEmpty();
        advance(Duration.ofHours(2));
        assertThat(drain("q")).containsExactly("later*");
    }

    @Test
    void faultsRejectDelayAndDuplicate() throws Exception {
        connect(EmbeddedBroker.builder(), Map.of());
        broker.run(node -> node.faults().set(Faults.Kind.NACK, new Faults.Rule(1, null, 0)));
        assertThat(client.publish(0, text("nacked")).outcome()).isInstanceOf(Rejected.class);
        broker.run(node -> node.faults().set(Faults.Kind.DUPLICATE, new Faults.Rule(1, null, 0)));
        assertThat(client.publish(0, text("twice")).outcome()).isInstanceOf(Accepted.class);
        broker.run(node -> node.faults().set(Faults.Kind.DELAY, new Faults.Rule(1, null, 60_000)));
        client.publish(0, text("late")).attachSender(2, "/queues/q");
        assertThat(drain("q")).containsExactly("twice", "twice");

        advance(Duration.ofMinutes(1));

        assertThat(client.outcome()).isInstanceOf(Accepted.class);
        assertThat(drain("q")).containsExactly("late");
        broker.run(node -> node.faults().dropConnections());
        assertThat(client.expect(Close.class).getError().getCondition()).isEqualTo(ConnectionError.CONNECTION_FORCED);
    }

    @Test
    void anAlarmHoldsPublishesBackWhileTheSameConnectionConsumes() throws Exception {
        connect(EmbeddedBroker.builder(), Map.of());
        client.publish(0, text("before")).outcome();
        broker.run(node -> node.faults().block(Faults.UNTIL_CLEARED));

        client.publish(0, text("during"));
        assertThat(Clients.text(consume("q", 1).next().payload())).endsWith("before");
        client.send(disposition(0, Accepted.getInstance())).attachSender(2, "/queues/q");
        assertThat(drain("q")).isEmpty();
        broker.run(node -> node.faults().clear());

        assertThat(client.outcome()).isInstanceOf(Accepted.class);
        assertThat(drain("q")).containsExactly("during");
    }

    @Test
    void aDeliveryThatIsHeldTooLongIsReleased() throws Exception {
        connect(EmbeddedBroker.builder(), Map.of("x-queue-type", "quorum", "x-consumer-timeout", 60_000));
        client.publish(0, text("slow")).outcome();
        assertThat(consume("q", 2).nextPastFlows().performative()).isInstanceOf(Transfer.class);

        advance(Duration.ofMinutes(2));

        assertThat(client.expect(Disposition.class).getState()).isInstanceOf(Released.class);
        client.send(disposition(0, Released.getInstance())).expect(Transfer.class);
    }

    @Test
    void anAbortedDeliveryIsDroppedAndOneTooLargeEndsTheSession() throws Exception {
        connect(EmbeddedBroker.builder().limits(new BrokerLimits(64 << 20, 1000)), Map.of());
        client.send(transfer(0, 7).setMore(true), text("half"))
                .send(new Transfer().setHandle(0).setAborted(true));
        assertThat(client.send(transfer(0, 8), text("whole")).outcome()).isInstanceOf(Accepted.class);

        client.send(transfer(0, 9).setMore(true), new byte[600]).send(new Transfer().setHandle(0), new byte[600]);

        assertThat(client.expect(End.class).getError().getCondition()).isEqualTo(LinkError.MESSAGE_SIZE_EXCEEDED);
        assertThat(drain("q")).containsExactly("whole");
    }

    @Test
    void linksDoNotCountAsChannels() throws Exception {
        connect(EmbeddedBroker.builder(), Map.of());
        new ApiClient("http://127.0.0.1:" + broker.port(Protocol.HTTP), "guest", "guest")
                .call("PUT", "user-limits/guest/max-channels", "{\"value\":1}");

        assertThat(client.attachSender(2, "/queues/q").publish(2, text("x")).outcome())
                .isInstanceOf(Accepted.class);
    }

    @Test
    void listingsAndTapsShowIt() throws Exception {
        connect(EmbeddedBroker.builder(), Map.of());
        List<String> tapped = Collections.synchronizedList(new ArrayList<>());
        broker.run(node -> node.virtualHost("/")
                .taps()
                .add("amq.topic", List.of(), seen -> tapped.add(seen.message().routingKey())));
        assertThat(client.attachSender(2, "/exchanges/amq.topic/a%2Fb")
                        .publish(2, text("x"))
                        .outcome())
                .isInstanceOf(Released.class);
        consume("q", 0);
        ApiClient api = new ApiClient("http://127.0.0.1:" + broker.port(Protocol.HTTP), "guest", "guest");

        assertThat(tapped).containsExactly("a/b");
        assertThat(api.call("GET", "connections", null).findValuesAsText("protocol"))
                .contains("AMQP 1-0");
        assertThat(api.call("GET", "consumers", null).findValuesAsText("consumer_tag"))
                .containsExactly("link1");
    }
}
