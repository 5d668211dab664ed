package mqsh.cli.driver.jms;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.ObjectMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.ClientJars;
import mqsh.cli.testing.EmbeddedArtemis;
import mqsh.cli.testing.Outcome;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Qpid JMS, which mqsh does not bundle, speaking AMQP 1.0 to Artemis. */
class JndiTest implements JmsContract {
    private static final EmbeddedArtemis BROKER = EmbeddedArtemis.shared();
    private static final String PROVIDER =
            "amqp://127.0.0.1:" + BROKER.port() + "?transport.useEpoll=false&transport.useKQueue=false";
    private static final String SETTINGS = """
            java.naming.factory.initial = org.apache.qpid.jms.jndi.JmsInitialContextFactory
            connectionfactory.Shop = %s
            factory = Shop
            user = admin
            password = s3cret
            queue.Orders = shop.orders
            """.formatted(PROVIDER);

    @TempDir
    static Path home;

    @BeforeAll
    static void install() throws IOException {
        ClientJars.install(home, ClientJars.QPID);
        Files.writeString(home.resolve("jndi.properties"), SETTINGS);
    }

    @Override
    public Cli mqsh() {
        return Cli.in(home).on("jms:jndi.properties");
    }

    @Override
    public Connection connect() throws JMSException {
        return new JmsConnectionFactory(PROVIDER).createConnection(EmbeddedArtemis.USER, EmbeddedArtemis.PASSWORD);
    }

    @Override
    public String newQueue() {
        String queue = newName();
        mqsh().on(BROKER.url()).ok("queue", "create", queue);
        ClientJars.nameQueue(home.resolve("jndi.properties"), queue);
        return queue;
    }

    @Override
    public Outcome move(String... arguments) {
        return JmsContract.super.move(
                Stream.concat(Stream.of(arguments), Stream.of("--force")).toArray(String[]::new));
    }

    @Test
    void aMoveToAQueueOfWhichNothingIsKnownNeedsForce() {
        String queue = queueOf(1);
        mqsh().run("move", queue, newQueue()).assertFailed(6, "tells nothing", "--force");
        assertThat(drain(queue)).containsExactly("1");
    }

    /** Plain JMS acknowledges all that came before, so only a selector can pick. */
    @Test
    @Override
    public void aFilterRemovesOnlyWhatItMatches() {
        String queue = queueOf(2);
        mqsh().run("receive", queue, "--where", ".json == 2").assertFailed(7, "--selector");
        assertThat(drain(queue)).containsExactly("1", "2");
    }

    @Test
    void aNameThatJndiKnowsIsLookedUp() {
        mqsh().ok("send", "Orders", "by alias");
        assertThat(mqsh().on(BROKER.url()).ok("receive", "shop.orders").lines()).containsExactly("by alias");
    }

    @Test
    void aNameThatJndiDoesNotKnowCreatesNoQueue() {
        String queue = newName();
        mqsh().run("peek", "Ordres").assertFailed(6, "Did you mean 'Orders'?", "--create");
        mqsh().run("receive", "shop.ordres").assertFailed(6, "Did you mean 'shop.orders'?");
        mqsh().run("send", queue, "x").assertFailed(6, "queue." + queue + " = " + queue);
        mqsh().run("expect", queue, "--none", "--force").assertFailed(6, "may create it");
        mqsh().run("move", queueOf(1), queue, "--force").assertFailed(6, "may create it");
        mqsh().on(BROKER.url()).run("queue", "show", queue).assertFailed(4);

        mqsh().ok("send", queue, "x", "--create");
        assertThat(mqsh().ok("peek", queue, "--create").lines()).containsExactly("x");
        assertThat(mqsh().ok("-u", "jms:jndi.properties?queue.q=" + queue, "receive", queue)
                        .lines())
                .containsExactly("x");
    }

    @Test
    void aMessageIsDelayedByTheJmsApiAndTakenEarlyOverTheCoreProtocol() {
        String queue = newQueue();
        Cli core = mqsh().on(BROKER.url());
        mqsh().ok("send", queue, "later", "--delay", "1h", "-H", "n:int=1");

        mqsh().run("peek", queue, "--scheduled").assertFailed(7, "artemis://");
        assertThat(core.ok("peek", queue).lines()).isEmpty();
        core.ok("move", queue, queue, "--scheduled", "--selector", "n = 1");
        assertThat(drain(queue)).containsExactly("later");
    }

    @Test
    void anObjectMessageIsLeftWhereItIs() {
        String queue = queueWith(session -> session.createObjectMessage("an object"));
        mqsh().run("receive", queue).assertFailed(6, "ObjectMessage", "left where it is");
        next(queue, ObjectMessage.class);
    }

    @Test
    void theSettingsMayBeSavedByAnyEditorOrStandInTheUrl() throws IOException {
        String queue = newQueue();
        Files.writeString(
                home.resolve("utf16.properties"),
                (SETTINGS + "queue.q = " + queue).replace("\n", "\r\n"),
                java.nio.charset.StandardCharsets.UTF_16);
        mqsh().ok("-u", "jms:utf16.properties", "send", queue, "1");
        Outcome refused = mqsh().run("-u", "jms:jndi.properties?password=h1dden", "send", queue, "x")
                .assertFailed(6, "refused the login");
        assertThat(refused.err()).doesNotContain("h1dden");
        assertThat(drain(queue)).containsExactly("1");
    }

    @Test
    void whatIsMissingIsNamed(@TempDir Path empty) {
        mqsh().run("send", "q", "x", "--jar", empty.toString())
                .assertFailed(2, "no jar has the class org.apache.qpid", "--jar");
        mqsh().run(
                        "send",
                        "q",
                        "x",
                        "--jar",
                        ClientJars.install(empty, "qpid-jms").toString())
                .assertFailed(2, "needs the class");
        mqsh().run("-u", "jms:jndi.properties?factory=Other", "send", "q", "x")
                .assertFailed(2, "nothing named 'Other'");
        mqsh().run("-u", "jms:", "send", "q", "x").assertFailed(2, "java.naming.factory.initial");
        mqsh().run("-u", "jms:absent.properties", "send", "q", "x").assertFailed(2, "no such file");
    }

    @Test
    void aPausedQueueIsNotReportedAsEmpty() {
        String queue = queueOf(2);
        BROKER.server().locateQueue(queue).pause();

        Outcome outcome = mqsh().run("move", queue, newQueue(), "--to-url", BROKER.url());

        outcome.assertFailed(6, "partial");
    }

    @Test
    void neitherRefusalsNorFailingRunsUseUpAMessagesDeliveries() {
        String unreadable = queueWith(session -> session.createObjectMessage("an object"));
        String queue = queueOf(2);
        for (int run = 0; run < 12; run++) {
            mqsh().run("receive", unreadable).assertFailed(6, "ObjectMessage");
            mqsh().run("move", queue, newQueue(), "--to-url", BROKER.url(), "--body-type", "map")
                    .assertFailed(2, "JSON object");
        }

        next(unreadable, ObjectMessage.class);
        assertThat(drain(queue)).containsExactlyInAnyOrder("1", "2");
    }
}
