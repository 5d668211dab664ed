package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.nio.file.Path;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.EmbeddedActiveMq;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActiveMqAdministrationTest extends AdministrationContract {
    private EmbeddedActiveMq broker;

    @BeforeAll
    void start(@TempDir Path home) {
        broker = EmbeddedActiveMq.start(new EmbeddedActiveMq.Extension() {});
        mqsh = Cli.in(home).on(broker.url(), broker.api());
    }

    @AfterAll
    void stop() {
        broker.close();
    }

    @Override
    Connection connect() throws JMSException {
        return new org.apache.activemq.ActiveMQConnectionFactory(broker.openWireUrl()).createConnection();
    }

    @Test
    void aWildcardCountsAsAReaderOfWhatItMatches() throws JMSException {
        mqsh.ok("queue", "create", "wild.a");
        mqsh.ok("topic", "create", "feed.a");
        subscribe("feed.>", "wide", null);
        mqsh.ok("send", "topic://feed.a", "x");
        eventually(() -> assertThat(raw("topic show feed.> --columns messages")).containsExactly("1"));
        mqsh.run("topic", "delete", "feed.a", "--force").assertFailed(6, "'wide'");
        try (Connection connection = connect()) {
            Session session = connection.createSession();
            session.createConsumer(session.createQueue("wild.>"));
            assertThat(raw("consumer list --queue wild.a --columns queue.name")).containsExactly("wild.>");
            mqsh.run("connection", "list", "--user", "admin").assertFailed(7, "populateUserNameInMBeans");
        }
    }

    @Test
    void aConnectedDurableSubscriberKeepsItsTopic() throws JMSException {
        try (Connection connection = connect()) {
            connection.setClientID("busy");
            Session session = connection.createSession();
            session.createDurableSubscriber(session.createTopic("live"), "busy");
            mqsh.run("topic", "delete", "live", "--force").assertFailed(6, "client 'busy' is connected");
        }
        mqsh.run("queue", "create", "q", "--filter", "a = 1").assertFailed(7, "--filter");
    }
}
