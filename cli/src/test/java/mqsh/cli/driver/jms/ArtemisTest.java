package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.nio.file.Path;
import java.util.Random;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.core.config.DivertConfiguration;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.core.settings.impl.DiskFullMessagePolicy;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQMessage;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArtemisTest implements PromiseContract {
    private final EmbeddedArtemis broker = EmbeddedArtemis.shared();

    @TempDir
    Path home;

    @Override
    public Cli mqsh() {
        return Cli.in(home).on(broker.url());
    }

    @Override
    public Connection connect() throws JMSException {
        return new ActiveMQConnectionFactory("tcp://127.0.0.1:" + port())
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Override
    public Connection application() throws JMSException {
        return connect();
    }

    @Override
    public void pause(String queue, boolean paused) {
        if (paused) {
            broker.server().locateQueue(queue).pause();
        } else {
            broker.server().locateQueue(queue).resume();
        }
    }

    @Override
    public String deadLetterQueue() {
        return EmbeddedArtemis.DEAD_LETTERS;
    }

    @Override
    public int port() {
        return broker.port();
    }

    private QueueConfiguration anycast() {
        return QueueConfiguration.of(newName()).setRoutingType(RoutingType.ANYCAST);
    }

    private String create(QueueConfiguration queue) throws Exception {
        return broker.server().createQueue(queue).getName().toString();
    }

    @Test
    void bindingsShowAnAddressesQueuesAndFiltersAndEachQueueIsReachedAlone() throws Exception {
        String address = newName();
        String all = create(QueueConfiguration.of(newName()).setAddress(address).setRoutingType(RoutingType.MULTICAST));
        String dear = create(QueueConfiguration.of(newName())
                .setAddress(address)
                .setRoutingType(RoutingType.MULTICAST)
                .setFilterString("price > 1"));
        assertThat(mqsh().ok("bindings", "-e", address, "-o", "json").json())
                .extracting(row -> row.path("destination").asText() + " "
                        + row.at("/arguments/filter").asText())
                .containsExactlyInAnyOrder(all + " ", dear + " price > 1");
        mqsh().ok("send", "topic://" + address, "both", "-H", "price:int=2");
        mqsh().ok("send", dear, "one", "-H", "price:int=2");
        mqsh().run("send", dear, "cheap", "-H", "price:int=1").assertFailed(4, "unroutable", "price > 1");
        mqsh().run("send", address, "which?").assertFailed(4, "topic://" + address);
        assertThat(drain(all)).containsExactly("both");
        assertThat(drain(dear)).containsExactly("both", "one");
    }

    @Test
    void queuesThatDropMessagesAreNotLetToDropThem() throws Exception {
        String purging = create(anycast().setPurgeOnNoConsumers(true));
        mqsh().run("send", purging, "x").assertFailed(4, "would drop");
        mqsh().run("receive", purging).assertFailed(6, "last consumer");
        String from = queueOf(3);
        mqsh().run("move", from, create(anycast().setRingSize(2L))).assertFailed(6, "ring of 2");
        String dropping = newName();
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(dropping, new AddressSettings().setAddressFullMessagePolicy(AddressFullMessagePolicy.DROP));
        mqsh().run("move", from, dropping, "--create").assertFailed(6, "policy DROP");
        String onFullDisk = newName();
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(onFullDisk, new AddressSettings().setDiskFullMessagePolicy(DiskFullMessagePolicy.DROP));
        mqsh().run("move", from, onFullDisk, "--create").assertFailed(6, "policy DROP");
        mqsh().run("move", from, create(anycast().setLastValueKey("key"))).assertFailed(6, "last-value");
        assertThat(drain(from)).hasSize(3);
    }

    @Test
    void aFullAddressIsARefusal() throws Exception {
        String queue = newName();
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(
                        queue,
                        new AddressSettings()
                                .setMaxSizeBytes(2000)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL));
        mqsh().run("send", queue, "x".repeat(1000), "-n", "20", "--create").assertFailed(6, "full");
    }

    @Test
    void headerNamesThatJmsForbidsAreCarried() {
        String queue = newQueue();
        mqsh().ok("send", queue, "x", "-H", "x-trace:int=7", "-H", "raw:bytes=AP8K");
        assertThat(mqsh().ok("receive", carried(queue), "-o", "json").json().path("headers"))
                .hasToString("{\"raw\":\"AP8K\",\"x-trace\":7}");
    }

    @Test
    void aListingHasEveryPageAndNoQueueOfMqshsOwn() throws Exception {
        try (EmbeddedArtemis many = EmbeddedArtemis.start("")) {
            for (int i = 0; i < 1100; i++) {
                many.server().createQueue(anycast());
            }
            assertThat(Json.texts(
                            mqsh().on(many.url())
                                    .ok("queue", "list", "-o", "json")
                                    .json()
                                    .valueStream()
                                    .toList(),
                            "name"))
                    // The broker's own, for its MQTT sessions.
                    .filteredOn(name -> !name.startsWith("$sys."))
                    .hasSize(1101)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aDivertIsRefusedIfExclusiveAndElseMentioned() throws Exception {
        String from = queueOf(2);

        mqsh().run("move", from, diverted(true)).assertFailed(6, "exclusive divert");
        assertThat(mqsh().ok("move", from, diverted(false)).err()).contains("copies what is sent", "Moved 2");
    }

    private String diverted(boolean exclusive) throws Exception {
        String queue = newQueue();
        broker.server()
                .deployDivert(new DivertConfiguration()
                        .setName(newName())
                        .setAddress(queue)
                        .setForwardingAddress(newQueue())
                        .setExclusive(exclusive));
        return queue;
    }

    private String queueWithCore(byte type, byte[] body) {
        String queue = newQueue();
        return client(session -> {
            ClientSession core = ((ActiveMQSession) session).getCoreSession();
            core.createProducer(queue).send(core.createMessage(type, true).writeBodyBufferBytes(body));
            return queue;
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 300_000})
    void aCoreMessageKeepsItsBodyAndItsKind(int size) throws JMSException {
        byte[] body = new byte[size];
        new Random(1).nextBytes(body);

        String queue = carried(queueWithCore(Message.DEFAULT_TYPE, body));

        assertThat(mqsh().ok("peek", queue, "-o", "raw").bytes()).isEqualTo(body);
        assertThat(next(queue, ActiveMQMessage.class).getCoreMessage().getType())
                .isEqualTo(Message.DEFAULT_TYPE);
    }

    @Test
    void aMessageThatCannotBeDecodedDoesNotEndABrowseInSilence() {
        String queue = queueWithCore(Message.TEXT_TYPE, new byte[] {1, 0, 0, 9, 9});
        mqsh().ok("send", queue, "behind it");

        mqsh().run("dump", queue).assertFailed(6, "partial", "cannot decode message 1");
    }

    @Test
    void aBinaryCorrelationIdSurvives() throws JMSException {
        String queue = queueWith(session -> {
            TextMessage message = session.createTextMessage("x");
            message.setJMSCorrelationIDAsBytes(new byte[] {0, -1});
            return message;
        });

        assertThat(next(carried(queue), TextMessage.class).getJMSCorrelationIDAsBytes())
                .containsExactly(0, -1);
    }

    @Test
    void scheduledMessagesAreMentioned() {
        String queue = queueOf(1);
        mqsh().ok("send", queue, "later", "-H", "_AMQ_SCHED_DELIVERY:long=" + (System.currentTimeMillis() + 3_600_000));

        assertThat(mqsh().ok("dump", queue).err()).contains("1 message scheduled");
        assertThat(mqsh().ok("move", queue, newQueue()).err()).contains("1 message scheduled", "Moved 1 message");
    }

    @Test
    void aDuplicateIdIsARefusal() {
        String queue = newQueue();
        mqsh().ok("send", queue, "1", "-H", "_AMQ_DUPL_ID=same");

        mqsh().run("send", queue, "2", "-H", "_AMQ_DUPL_ID=same").assertFailed(6, "_AMQ_DUPL_ID");
    }

    @Test
    void aDurableSelectorIsRecognisedInTheBrokersOwnWords() {
        String topic = "topic://" + newName();
        String[] receive = {"receive", topic, "--durable", newName(), "--selector", "JMSPriority > 3", "-t", "500ms"};
        mqsh().run(receive).assertFailed(3);
        mqsh().ok("send", topic, "x");

        assertThat(mqsh().ok(receive).lines()).containsExactly("x");
    }
}
