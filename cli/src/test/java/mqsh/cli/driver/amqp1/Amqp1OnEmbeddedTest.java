package mqsh.cli.driver.amqp1;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import mqsh.amqp1.Addresses;
import mqsh.cli.testing.Cli;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.RawAmqp1;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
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
        String from = queueWith(List.of(
                RawAmqp1.text("plain"), RawAmqp1.message(new Properties().setSubject("s"), new AmqpValue<>("titled"))));
        String to = newQueue();
        String[] move = {"move", from, to, "--to-url", broker.amqpUrl(), "--to-api", broker.apiUrl()};

        mqsh().run(move).assertFailed(7, "cannot carry the subject", "--force");

        assertThat(drain(to)).containsExactly("plain");
        assertThat(drain(from)).containsExactly("titled");
    }

    @Test
    void aDumpOverTheOlderAmqpSaysWhenMessagesSeemConverted() throws IOException {
        String converted =
                queueWith(List.of(RawAmqp1.message(new Properties().setSubject("s"), new AmqpValue<>(List.of(1)))));
        String plain = newQueue();
        mqsh().ok("send", plain, "x", "-u", broker.amqpUrl(), "--api", broker.apiUrl());
        Cli older = mqsh().on(broker.amqpUrl(), broker.apiUrl());

        assertThat(older.ok("dump", converted).err()).contains("published over AMQP 1.0", "use amqp1://");
        assertThat(older.ok("dump", plain).err()).doesNotContain("AMQP 1.0");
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
