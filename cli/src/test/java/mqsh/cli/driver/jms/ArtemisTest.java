package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import mqsh.cli.support.Json;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtemisTest implements BundledContract {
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
                    .hasSize(1101)
                    .doesNotHaveDuplicates();
        }
    }
}
