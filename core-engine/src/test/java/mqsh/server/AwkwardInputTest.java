package mqsh.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static mqsh.testing.RawAmqp.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Map;
import mqsh.broker.service.BrokerLimits;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.account.Permission;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.testing.RawAmqp;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests that the protocol allows, and that could cost a message or the broker's thread. */
class AwkwardInputTest extends BrokerFixture {
    @BeforeEach
    void start() throws Exception {
        start(EmbeddedBroker.builder().limits(new BrokerLimits(1 << 20, 1 << 20)));
    }

    @Test
    void headerNamesThatAreRepeatedOrNotUtf8SurviveRedeliveryAndDeadLettering() throws Exception {
        declare("dead", null);
        declare(
                "q",
                Map.of("x-queue-type", "quorum", "x-dead-letter-exchange", "", "x-dead-letter-routing-key", "dead"));
        byte[] name = "\u00ff".repeat(200).getBytes(ISO_8859_1);
        byte[] headers = new FieldWriter()
                .shortBytes(name)
                .octet('b')
                .octet(1)
                .shortBytes(name)
                .octet('b')
                .octet(2)
                .toBytes();
        byte[] header = new FieldWriter()
                .uint16(60)
                .uint16(0)
                .int64(0)
                .uint16(0x2000)
                .longBytes(headers)
                .toBytes();
        try (RawAmqp client = open()) {
            client.send(RawAmqp.publishMethod("", "q"), RawAmqp.frame(2, 1, header), get("q"))
                    .expect(60, 71);
            client.send(method(1, 60, 90, m -> m.int64(1).octet(1)), get("q")).expect(60, 71);
            client.send(method(1, 60, 90, m -> m.int64(2).octet(0)), get("dead"))
                    .expect(60, 71);
            client.in.skipNBytes(3);

            assertThat(client.in.readNBytes(client.in.readInt())).containsSequence(headers);
        }
    }

    @Test
    void aLongChainOfAutoDeleteExchangesGoesWithItsEnd() throws Exception {
        int length = 10_000;
        broker.run(running -> {
            for (int i = 0; i <= length; i++) {
                running.virtualHost("/")
                        .exchanges()
                        .declare(ExchangeDefinition.fromTable(FieldTable.builder()
                                .put("name", "x" + i)
                                .put("type", "fanout")
                                .put("auto_delete", true)
                                .build()));
            }
            for (int i = 0; i < length; i++) {
                running.virtualHost("/")
                        .bindings()
                        .add(Binding.fromTable(FieldTable.builder()
                                .put("source", "x" + i)
                                .put("destination", "x" + (i + 1))
                                .put("destination_type", "exchange")
                                .put("routing_key", "")
                                .build()));
            }
        });

        channel.exchangeDelete("x" + length);

        assertThatThrownBy(() -> channel.exchangeDeclarePassive("x0"))
                .rootCause()
                .hasMessageContaining("NOT_FOUND");
    }

    @Test
    void aPermissionThatBacktracksWithoutEndAllowsNothing() {
        broker.run(running -> running.users().permit(new Permission("guest", "/", "^(.*a){20}b", ".*", ".*")));

        assertThatThrownBy(() -> declare("a".repeat(200), null)).rootCause().hasMessageContaining("ACCESS_REFUSED");
    }

    @Test
    void anAtLeastOnceDeadLetterThatIsDelayedArrivesOnce() throws Exception {
        channel.exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        declare("dead", null);
        channel.queueBind("dead", "later", "");
        declare(
                "q",
                Map.of(
                        "x-queue-type",
                        "quorum",
                        "x-dead-letter-exchange",
                        "later",
                        "x-dead-letter-strategy",
                        "at-least-once",
                        "x-overflow",
                        "reject-publish"));
        put("q", plain().headers(Map.of("x-delay", 1000)).expiration("0"), "m");

        advance(Duration.ofSeconds(10));
        advance(Duration.ofSeconds(10));

        assertThat(drain("dead")).containsExactly("m");
    }

    @Test
    void aBlockedPublisherWithoutHeartbeatsThatLeavesGivesItsDeliveriesBack() throws Exception {
        declare("q", null);
        try (RawAmqp client = open()) {
            client.send(RawAmqp.publish("", "q", new byte[1 << 20], false), get("q"))
                    .expect(60, 71);
            client.send(RawAmqp.publishMethod("", "q"));
            client.in.skipNBytes(22 + (1 << 20) + 9 * 8);
            await().until(() ->
                    broker.call(running -> running.clients().stream().anyMatch(each -> each.isBlocked())));
        }

        await().atMost(Duration.ofSeconds(30)).until(() -> channel.messageCount("q") == 1);
    }

    private RawAmqp open() throws Exception {
        return RawAmqp.open(broker.port(Protocol.AMQP), "/");
    }

    private static byte[] get(String queue) {
        return method(1, 60, 70, m -> m.uint16(0).shortString(queue).octet(0));
    }
}
