package mqsh.differential;

import static mqsh.testing.RawAmqp1.flow;
import static mqsh.testing.RawAmqp1.message;
import static mqsh.testing.RawAmqp1.receiver;
import static mqsh.testing.RawAmqp1.sender;
import static mqsh.testing.RawAmqp1.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.amqp1.Encoded;
import mqsh.amqp1.Mapping;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RawAmqp1;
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
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.End;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.apache.qpid.protonj2.types.transport.Transfer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stock client hides: credit, windows, refusals and the bytes of a message. */
class Amqp1WireParityIT extends Amqp1Parity {
    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void creditLimitsDeliveriesAndADrainUsesUpTheRest(String type) throws Exception {
        same(side -> {
            try (RawAmqp1 client = withQueue(side, "credit-" + type, type, text("1"), text("2"), text("3"))) {
                client.send(receiver(1, "/queues/credit-" + type)).expect(Attach.class);
                for (Flow given : List.of(flow(1, 0, 2), flow(1, 2, 5), flow(1, 7, 1))) {
                    client.send(given.setDrain(true));
                    Object next = client.next().performative();
                    while (next instanceof Transfer) {
                        side.note("transfer");
                        next = client.next().performative();
                    }
                    Flow answer = (Flow) next;
                    side.note(
                            answer.getDeliveryCount(),
                            answer.getLinkCredit(),
                            answer.getDrain(),
                            answer.getAvailable());
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "quorum"})
    void whatADetachedLinkHeldComesBack(String type) throws Exception {
        same(side -> {
            try (RawAmqp1 client = withQueue(side, "held-" + type, type, text("1"))) {
                for (int round = 0; round < 2; round++) {
                    List<Encoded> header = headerOf(take(client, "held-" + type).payload());
                    side.note(
                            header.get(Mapping.FIRST_ACQUIRER).scalar(),
                            header.get(Mapping.DELIVERY_COUNT).scalar());
                    client.detach(1);
                }
            }
        });
    }

    @Test
    void theBareMessageKeepsEveryByteAndOtherProtocolsGetItsBody() throws Exception {
        Object properties = new Properties()
                .setMessageId(UnsignedLong.valueOf(5))
                .setGroupSequence(3)
                .setSubject("é");
        Object application = new ApplicationProperties(Map.of("symbol", Symbol.valueOf("s")));
        Object footer = new Footer(Map.of(Symbol.valueOf("x-sum"), 'c'));
        byte[][] messages = {
            message(properties, application, new Data(new byte[] {1}), new Data(new byte[300]), footer),
            message(properties, new AmqpValue<>("text")),
            message(new AmqpValue<>(Map.of("k", List.of(1L, 2.5))), footer),
            message(new AmqpSequence<>(List.of(1)), new AmqpSequence<>(List.of("two"))),
            HexFormat.of().parseHex("00800000000000000075b00000000161")
        };
        same(side -> {
            try (RawAmqp1 client = withQueue(side, "exact", "classic", messages)) {
                client.send(receiver(1, "/queues/exact")).expect(Attach.class);
                client.send(flow(1, 0, messages.length));
                for (byte[] sent : messages) {
                    assertThat(client.next().payload()).endsWith(sent);
                }
                client.detach(1);
            }
            try (var classic = Clients.connect(side.url())) {
                for (GetResponse got : Clients.drain(classic.createChannel(), "exact")) {
                    side.note(got.getProps().getType(), got.getProps().getMessageId(), got.getBody());
                }
            }
        });
    }

    @Test
    void aClosedWindowHoldsBackTheRestOfAMessage() throws Exception {
        same(side -> {
            withQueue(side, "window", "classic", message(new Data(new byte[10_000])))
                    .close();
            try (RawAmqp1 client = RawAmqp1.open(side.port(), side.vhost(), "guest", "guest", 0)) {
                client.send(receiver(1, "/queues/window")).expect(Attach.class);
                client.send(flow(1, 0, 1).setIncomingWindow(1));
                for (boolean more = true; more; ) {
                    more = client.expect(Transfer.class).getMore();
                    client.send(sender(2, "/queues/window")).expect(Attach.class);
                    client.expect(Flow.class);
                    client.detach(2);
                    client.send(new Flow().setIncomingWindow(1).setOutgoingWindow(1));
                    side.note(more);
                }
            }
        });
    }

    @Test
    void linksAreRefusedWithTheSameConditions() throws Exception {
        same(side -> {
            try (RawAmqp1 client = withQueue(side, "refusing", "classic")) {
                int handle = 0;
                for (String address : List.of(
                        "refusing",
                        "/queue/refusing",
                        "/queues/absent",
                        "/exchanges/absent",
                        "/exchanges//k",
                        "/exchanges/amq.rabbitmq.trace",
                        "/queues/%zz")) {
                    for (Attach attach : List.of(sender(++handle, address), receiver(++handle, address))) {
                        client.send(attach).expect(Attach.class);
                        side.note(
                                address, client.expect(Detach.class).getError().getCondition());
                    }
                }
                client.send(sender(++handle, null).setTarget(new Coordinator())).expect(Attach.class);
                side.note(client.expect(Detach.class).getError().getCondition());
                for (byte[] bad : List.of(
                        message(new Header().setDurable(true)),
                        message(new MessageAnnotations(Map.of(Symbol.valueOf("reserved"), 1)), new Data(new byte[1])),
                        message(new Properties().setUserId(Clients.utf8("other")), new Data(new byte[1])))) {
                    client.attachSender(++handle, "/queues/refusing").publish(handle, bad);
                    side.note(client.expect(Detach.class).getError().getCondition());
                }
                side.note(client.send(flow(200, 0, 1))
                        .expect(End.class)
                        .getError()
                        .getCondition());
            }
        });
    }

    @Test
    void aMissingPermissionEndsTheSession() throws Exception {
        Map<Symbol, Object> paired = Map.of(Symbol.valueOf("paired"), true);
        same(side -> {
            withQueue(side, "private", "classic").close();
            String user = "amqp1-" + UUID.randomUUID();
            side.api().putUser(user, "");
            try {
                side.api().permit(side.vhost(), user, "^$", "^$", "^$");
                for (String act : List.of("send", "read", "GET", "DELETE")) {
                    try (RawAmqp1 client = RawAmqp1.open(side.port(), side.vhost(), user, ApiClient.PASSWORD, 100)) {
                        if (act.equals("send") || act.equals("read")) {
                            client.send(
                                    act.equals("send") ? sender(0, "/queues/private") : receiver(0, "/queues/private"));
                        } else {
                            client.send(sender(0, "/management")
                                            .setName("m")
                                            .setProperties(paired)
                                            .setSenderSettleMode(SenderSettleMode.SETTLED))
                                    .send(receiver(1, "/management")
                                            .setName("m")
                                            .setProperties(paired))
                                    .send(flow(1, 0, 1))
                                    .send(
                                            RawAmqp1.transfer(0, 0).setSettled(true),
                                            message(
                                                    new Properties()
                                                            .setSubject(act)
                                                            .setTo("/queues/private")
                                                            .setReplyTo("$me"),
                                                    new AmqpValue<>(null)));
                        }
                        Object answer = client.next().performative();
                        while (answer instanceof Attach || answer instanceof Flow) {
                            answer = client.next().performative();
                        }
                        side.note(act, ((End) answer).getError().getCondition());
                    }
                }
            } finally {
                side.api().call("DELETE", "users/" + user, null);
            }
        });
    }

    @Test
    void aDeletedQueueDetachesItsConsumerAndADynamicOneGoesWithItsLink() throws Exception {
        same(side -> {
            try (RawAmqp1 client = withQueue(side, "going", "classic", text("1"))) {
                client.detach(0);
                take(client, "going");
                side.api().call("DELETE", "queues/" + side.vhost() + "/going", null);
                side.note(client.expect(Detach.class).getError().getCondition());
                Source dynamic = new Source().setDynamic(true).setCapabilities(Symbol.valueOf("temporary-queue"));
                String address = client.send(receiver(2, null).setSource(dynamic))
                        .expect(Attach.class)
                        .getSource()
                        .getAddress();
                side.note(client.attachSender(3, address)
                        .publish(3, text("2"))
                        .outcome()
                        .getType());
                client.detach(3);
                client.detach(2);
                client.send(sender(4, address)).expect(Attach.class);
                side.note(client.expect(Detach.class).getError().getCondition());
            }
        });
    }

    private static RawAmqp1 withQueue(Side side, String queue, String type, byte[]... messages) throws IOException {
        side.api()
                .call(
                        "PUT",
                        "queues/" + side.vhost() + "/" + queue,
                        "{\"durable\":true,\"arguments\":{\"x-queue-type\":\"" + type + "\"}}");
        RawAmqp1 client = RawAmqp1.open(side.port(), side.vhost()).attachSender(0, "/queues/" + queue);
        for (byte[] message : messages) {
            assertThat(client.publish(0, message).outcome()).isInstanceOf(Accepted.class);
        }
        return client;
    }

    /** On link 1. */
    private static RawAmqp1.Received take(RawAmqp1 client, String queue) throws IOException {
        client.send(receiver(1, "/queues/" + queue)).expect(Attach.class);
        client.send(flow(1, 0, 1));
        return client.nextPastFlows();
    }

    private static List<Encoded> headerOf(byte[] message) {
        return Encoded.at(message, 0, message.length).described().elements();
    }
}
