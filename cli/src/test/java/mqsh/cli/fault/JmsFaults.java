package mqsh.cli.fault;

import static org.awaitility.Awaitility.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import mqsh.cli.testing.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Faults on a JMS broker, judged by an application with a transacted session on the vendor's own client. */
public abstract class JmsFaults extends FaultContract {
    protected Path home;
    private Connection application;

    /** Starts the broker, and connects with the client's default settings. */
    protected abstract Connection start() throws Exception;

    protected abstract void stop();

    /** By the broker's own count, those in flight included. */
    protected abstract long depth(String queue) throws Exception;

    protected abstract long consumers(String queue) throws Exception;

    @BeforeAll
    void connect(@TempDir Path folder) throws Exception {
        home = folder;
        application = start();
        application.start();
    }

    @AfterAll
    void disconnect() throws JMSException {
        application.close();
        stop();
    }

    @Override
    protected String queueOf(List<String> bodies) throws Exception {
        return filled("q" + UUID.randomUUID(), bodies);
    }

    @Override
    protected String newDestination() throws Exception {
        return queueOf(List.of());
    }

    protected String filled(String queue, List<String> bodies) throws JMSException {
        try (Session session = application.createSession(Session.SESSION_TRANSACTED)) {
            MessageProducer producer = session.createProducer(session.createQueue(queue));
            for (String body : bodies) {
                producer.send(session.createTextMessage(body));
            }
            session.commit();
        }
        return queue;
    }

    @Override
    protected void awaitReturn(String queue) {
        await().atMost(Cli.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .until(() -> consumers(queue) == 0);
    }

    @Override
    protected List<String> consumeAll(String queue) throws Exception {
        List<String> bodies = new ArrayList<>();
        try (Session session = application.createSession(Session.SESSION_TRANSACTED)) {
            MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
            await().atMost(Cli.PATIENCE)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> {
                        for (Message message = consumer.receive(10); message != null; message = consumer.receive(10)) {
                            bodies.add(message.getBody(String.class));
                        }
                        session.commit();
                        return depth(queue) == 0;
                    });
        }
        return bodies;
    }
}
