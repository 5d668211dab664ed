package mqsh.server;

import static mqsh.stomp.Command.ERROR;
import static mqsh.stomp.Command.MESSAGE;
import static mqsh.stomp.Command.RECEIPT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.session.Client;
import mqsh.broker.session.Faults;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import mqsh.server.stomp.Prefixes;
import mqsh.stomp.Frame;
import mqsh.testing.RawStomp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StompTest extends BrokerFixture {
    private final List<RawStomp> clients = new ArrayList<>();

    private RawStomp open() throws IOException {
        clients.add(new RawStomp(broker.port(Protocol.STOMP)));
        return clients.get(clients.size() - 1);
    }

    private RawStomp client(String... headers) throws IOException {
        RawStomp client = open();
        client.connect(headers);
        return client;
    }

    private static void assertRefused(RawStomp client, String reason) throws IOException {
        assertThat(client.next(ERROR).header("message")).contains(reason);
        assertThat(client.next()).isNull();
    }

    @AfterEach
    void closeClients() throws IOException {
        for (RawStomp client : clients) {
            client.close();
        }
        assertThat(notices).noneMatch(notice -> notice.contains("internal error"));
    }

    @Test
    void aBadFrameGetsAnErrorAndClosesThatConnectionAlone() throws Exception {
        start(EmbeddedBroker.builder());
        RawStomp bystander = client();
        bystander.call("SUBSCRIBE", "", "id:1", "destination:/queue/q");
        String[][] cases = {
            {"HELLO\n\n\0", "'HELLO' is not a STOMP command"},
            {"SEND\nno colon\n\n\0", "is not NAME:VALUE"},
            {"SEND\ndestination:/queue/q\0\n", "ends before the empty line"},
            {"SEND\ndestination:/queue/q\na:\\t\n\n\0", "a backslash"},
            {"SEND\ndestination:/queue/q\ncontent-length:1\n\nab\0", "longer than its content-length"},
            {"SEND\ndestination:/queue/q\ncontent-length:-1\n\n\0", "negative"},
            {"SEND\ndestination:/queue/q\ncontent-length:99999999999\n\n", "at most"},
            {"SEND\ndestination:/queue/q\npriority:high\n\n\0", "whole number"},
            {"SEND\ndestination:/queue/q\n" + "n".repeat(300) + ":v\n\n\0", "255"},
            {"SEND\ndestination:/queue/" + "n".repeat(300) + "\n\n\0", "255"},
            {"SUBSCRIBE\nid:1\ndestination:/topic/" + "n".repeat(300) + "\n\n\0", "255"},
            {"SEND\n\n\0", "needs the header 'destination'"},
            {"SEND\ndestination:/exchange/absent/k\n\n\0", "no exchange 'absent'"},
            {"SUBSCRIBE\nid:1\ndestination:/queue/q\nselector:a=1\n\n\0", "no selectors"},
            {"ACK\nid:nonsense\n\n\0", "no message 'nonsense'"},
            {"COMMIT\ntransaction:t\n\n\0", "no transaction 't'"},
            {"MESSAGE\n\n\0", "unexpected MESSAGE"}
        };
        for (String[] bad : cases) {
            assertRefused(client().write(bad[0]), bad[1]);
        }
        assertRefused(open().send("SEND", "", "destination:/queue/q"), "must be CONNECT");

        put("q", plain(), "still here");
        assertThat(bystander.nextBody()).isEqualTo("still here");
    }

    @Test
    void aRefusedMessageGetsNoReceiptAndThoseBeforeItDo(@TempDir Path folder) throws Exception {
        start(EmbeddedBroker.builder().dataDirectory(folder));
        declare("q", Map.of("x-max-length", 2, "x-overflow", "reject-publish"));
        StringBuilder four = new StringBuilder();
        for (int i = 1; i <= 4; i++) {
            four.append("SEND\ndestination:/queue/q\npersistent:true\nreceipt:" + i + "\n\n" + i + "\0");
        }

        RawStomp client = client().write(four.toString());

        assertThat(client.next(RECEIPT).header("receipt-id")).isEqualTo("1");
        assertThat(client.next(RECEIPT).header("receipt-id")).isEqualTo("2");
        assertThat(client.next(ERROR).header("receipt-id")).isEqualTo("3");
        assertThat(client.next()).isNull();
        broker.close();
        start(EmbeddedBroker.builder().dataDirectory(folder));
        assertThat(drain("q")).containsExactly("1", "2");
    }

    @Test
    void aMessageThatAFaultDelaysAndAQueueThenRefusesGetsNoReceipt() throws Exception {
        start(EmbeddedBroker.builder());
        declare("q", Map.of("x-max-length", 0, "x-overflow", "reject-publish"));
        broker.run(all -> all.faults().set(Faults.Kind.DELAY, new Faults.Rule(1, null, 1000)));
        RawStomp client = client().send("SEND", "x", "destination:/queue/q", "receipt:1");
        await().until(() -> broker.call(all -> all.faults().rules().isEmpty()));
        advance(Duration.ofSeconds(2));
        assertRefused(client, "a full queue refused");
    }

    @Test
    void inATransactionReceiptsAndAcknowledgementsWaitForTheCommit() throws Exception {
        start(EmbeddedBroker.builder());
        declare("in", null);
        put("in", plain(), "1", "2");
        RawStomp client = client().send("SUBSCRIBE", "", "id:s", "destination:/queue/in", "ack:client-individual");
        for (String name : List.of("kept", "dropped")) {
            client.send("BEGIN", "", "transaction:" + name)
                    .send(
                            "ACK",
                            "",
                            "transaction:" + name,
                            "id:" + client.next(MESSAGE).header("ack"))
                    .send("SEND", name, "transaction:" + name, "destination:/queue/out", "receipt:" + name);
        }
        assertThat(client.call("ABORT", "", "transaction:dropped").header("receipt-id"))
                .isEqualTo("r");
        assertThat(drain("out")).isEmpty();

        assertThat(client.send("COMMIT", "", "transaction:kept").next(RECEIPT).header("receipt-id"))
                .isEqualTo("kept");
        client.call("DISCONNECT", "");
        assertThat(client.next()).isNull();
        assertThat(drain("out")).containsExactly("kept");
        assertThat(drain("in")).containsExactly("2*");
    }

    @Test
    void aCumulativeAckLeavesOtherSubscriptionsAlone() throws Exception {
        start(EmbeddedBroker.builder());
        RawStomp client = client();
        Frame last = null;
        for (String queue : List.of("a", "b")) {
            client.call("SEND", queue, "destination:/queue/" + queue);
            last = client.send("SUBSCRIBE", "", "id:" + queue, "destination:/queue/" + queue, "ack:client")
                    .next(MESSAGE);
        }
        client.send("ACK", "", "id:" + last.header("ack")).call("DISCONNECT", "");
        assertThat(client.next()).isNull();

        assertThat(drain("a")).containsExactly("a*");
        assertThat(drain("b")).isEmpty();
    }

    @Test
    void aDurableSubscriptionKeepsWhatArrivesWhileItsClientIsAway() throws Exception {
        start(EmbeddedBroker.builder());
        String[] durable = {"id:s", "destination:/topic/news", "durable:true", "auto-delete:false"};
        RawStomp first = client();
        first.call("SUBSCRIBE", "", durable);
        first.call("DISCONNECT", "");
        client().call("SEND", "missed", "destination:/topic/news");

        RawStomp second = client().send("SUBSCRIBE", "", durable);
        assertThat(second.nextBody()).isEqualTo("missed");
        second.call("UNSUBSCRIBE", "", durable);
        assertThat(second.call("SEND", "", "destination:/topic/news").header("routed"))
                .isEqualTo("false");
    }

    @Test
    void aSilentClientGetsHeartbeatsAndIsThenDropped() throws Exception {
        start(EmbeddedBroker.builder());
        RawStomp client = open();
        assertThat(client.connect("heart-beat:300,100").header("heart-beat")).isEqualTo("100,300");
        assertThat(client.socket.getInputStream().readAllBytes()).isNotEmpty().containsOnly('\n');
    }

    @Test
    void aPublisherIsHeldBackAtTheMemoryLimitAndNothingIsDropped() throws Exception {
        start(EmbeddedBroker.builder().limits(new BrokerLimits(1 << 20, 1 << 20)));
        RawStomp publisher = client();
        FutureTask<Frame> publishing = new FutureTask<>(() -> {
            for (int i = 0; i < 300; i++) {
                publisher.send("SEND", i + " ".repeat(10_000), "destination:/queue/q");
            }
            return publisher.call("DISCONNECT", "");
        });
        new Thread(publishing).start();
        await().until(() -> broker.call(all -> all.clients().stream().anyMatch(Client::isBlocked)));
        assertThat(publishing).isNotDone();

        RawStomp consumer = client().send("SUBSCRIBE", "", "id:s", "destination:/queue/q");
        for (int i = 0; i < 300; i++) {
            assertThat(consumer.nextBody().strip()).isEqualTo("" + i);
        }
        assertThat(publishing.get()).isNotNull();
    }

    @Test
    void aSubscriberHearsThatItsQueueOrTheBrokerHasGone() throws Exception {
        start(EmbeddedBroker.builder());
        RawStomp subscriber = client();
        RawStomp idle = client("host:localhost");
        subscriber.call("SUBSCRIBE", "", "id:s", "destination:/queue/q");
        channel.queueDelete("q");
        assertRefused(subscriber, "was deleted");
        broker.close();
        assertRefused(idle, "CONNECTION_FORCED");
    }

    @Test
    void withAnotherUserThereIsNoAnonymousLogin() throws Exception {
        start(EmbeddedBroker.builder().user("app", "p:a\\tb"));
        assertRefused(open().send("CONNECT", ""), "Access refused for user 'guest'");
        assertRefused(open().send("CONNECT", "", "login:app", "passcode:p:a\\tb", "host:typo"), "vhost typo not found");
        assertThat(open().connect("login:app", "passcode:p:a\\tb").header("user-name"))
                .isEqualTo("app");
    }

    @Test
    void aUserDestinationReachesThatUserAlone() throws Exception {
        start(EmbeddedBroker.builder()
                .stompPrefixes(new Prefixes("api/", "/me", "/all"))
                .setUp(all -> {
                    for (String name : List.of("alice", "bob")) {
                        all.users().put(User.administrator(name, "pw"));
                        all.users().permit(Permission.full(name, "/"));
                    }
                }));
        RawStomp alice = client("login:alice", "passcode:pw");
        RawStomp bob = client("login:bob", "passcode:pw");
        alice.call("SUBSCRIBE", "", "id:own", "destination:/me/queue/x");
        bob.call("SUBSCRIBE", "", "id:own", "destination:/me/queue/x");
        bob.call("SUBSCRIBE", "", "id:nosy", "destination:/me/alice/queue/x");
        bob.call("SUBSCRIBE", "", "id:all", "destination:/all/chat/room");

        client().send("SEND", "for alice", "destination:/me/alice/queue/x")
                .send("SEND", "for all", "destination:/topic/chat/room");

        assertThat(alice.next(MESSAGE).header("destination")).isEqualTo("/me/queue/x");
        assertThat(bob.next(MESSAGE).header("destination")).isEqualTo("/all/chat/room");
        assertRefused(alice.send("SEND", "", "destination:/app/x"), "/api/ or /me/");
        assertThatThrownBy(() -> new Prefixes("/queue", "/user", "/topic")).hasMessageContaining("overlaps");
    }
}
