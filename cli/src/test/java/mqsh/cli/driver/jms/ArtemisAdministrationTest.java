package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedArtemis;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArtemisAdministrationTest extends AdministrationContract {
    private EmbeddedArtemis broker;

    @BeforeAll
    void start(@TempDir Path home) {
        broker = EmbeddedArtemis.start("");
        mqsh = Cli.in(home).on(broker.url());
    }

    @AfterAll
    void stop() {
        broker.close();
    }

    @Override
    Connection connect() throws JMSException {
        return new org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory(
                        "tcp://127.0.0.1:" + broker.port() + "?useEpoll=false")
                .createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Test
    void aFilteredMulticastQueueTakesWhatMatches() {
        String[] create = {
            "queue", "create", "sales.eu", "--type", "multicast", "--address", "sales", "--filter", "region = 'eu'"
        };
        mqsh.ok(create);
        mqsh.ok(create);
        mqsh.ok("queue", "create", "sales::sales.all", "--type", "multicast");
        mqsh.ok("send", "topic://sales", "us", "-H", "region=us");
        mqsh.ok("send", "topic://sales", "eu", "-H", "region=eu");

        assertThat(mqsh.ok("receive", "sales.eu", "--timeout", "1m").lines()).containsExactly("eu");
        assertThat(mqsh.ok("receive", "sales.all", "--count", "2", "--timeout", "1m")
                        .lines())
                .containsExactly("us", "eu");
        mqsh.run("queue", "create", "sales.eu", "--filter", "a = 1").assertFailed(6, "multicast on address 'sales'");
        mqsh.run("queue", "create", "slip", "--type", "multicast", "--filter", "a ==")
                .assertFailed(2, "not a filter");
        mqsh.run("queue", "create", "slip", "--type", "quorum").assertFailed(7, "anycast and multicast");
        assertThat(raw("topic list")).contains("sales").doesNotContain("slip");
    }
}
