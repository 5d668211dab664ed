package mqsh.cli.resident;

import static mqsh.cli.testing.ResidentRig.polling;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Relay;
import mqsh.cli.testing.ResidentRig;
import mqsh.testing.ApiClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The connection that one command leaves for the next, on the real RabbitMQ. */
class KeptConnectionIT extends OnRabbitMq {
    private ResidentRig rig;

    @BeforeAll
    void start() throws Exception {
        rig = new ResidentRig();
        rig.ensureRunning();
    }

    @AfterAll
    void stop() throws IOException {
        rig.close();
    }

    private Cli through(Relay relay) {
        return rig.insisting(mqsh())
                .on(rabbit.amqpUrl(vhost).replace(":" + rabbit.amqpPort(), ":" + relay.port()), api.url())
                .with("Q", newQueue());
    }

    @Test
    void commandsShareOneForAFewSeconds() throws Exception {
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE)) {
            through(relay)
                    .bash("for i in {1..20}; do mqsh send $Q $i || exit; done")
                    .assertOk();

            assertThat(relay.accepted()).isLessThan(10);
            polling().until(() -> relay.open() == 0);
        }
    }

    @Test
    void waitDialsAnewAndNoneIsLeftForAnotherJvmToSee() throws Exception {
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE)) {
            Cli cli = through(relay);
            cli.bash("mqsh send $Q x && mqsh wait && mqsh wait").assertOk();
            assertThat(relay.accepted()).isGreaterThanOrEqualTo(3);

            assertThat(cli.bash("mqsh send $Q x && mqsh doctor").status()).isEqualTo(ResidentRig.DECLINED);
            polling().atMost(KeptConnections.LIFE.minusSeconds(1)).until(() -> relay.open() == 0);
        }
    }

    @Test
    void oneThatWasClosedIsRenewedBeforeAnythingIsSent() throws Exception {
        try (Relay relay = new Relay(rabbit.amqpPort(), Long.MAX_VALUE)) {
            Cli cli = through(relay);
            for (int i = 1; i <= 5; i++) {
                cli.bash("mqsh send $Q " + i).assertOk();
                relay.cut();
            }

            assertThat(drain(cli.variables().get("Q"))).isEqualTo(numbers(1, 5));
        }
    }

    @Test
    void nothingIsLeftOnIt() throws Exception {
        String queue = queueOf(5);
        Cli cli = rig.insisting(mqsh()).with("Q", queue);

        cli.bash("mqsh peek $Q && mqsh receive $Q -n 2").assertOk();
        assertThat(drain(queue)).isEqualTo(numbers(3, 5));

        Process listener = cli.process("receive", "topic://news", "-t", "1m")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        polling()
                .until(() ->
                        mqsh().run("send", "-e", "amq.topic", "-k", "news", "x").status() == 0);
        assertThat(listener.waitFor()).isZero();
        mqsh().run("send", "-e", "amq.topic", "-k", "news", "x").assertFailed(4);
    }

    @Test
    void itIsForTheSameLoginAndTheSameCertificatesOnly() throws Exception {
        Files.copy(rabbit.tls("ca.pem"), home.resolve("ca.pem"));
        Cli cli =
                rig.insisting(mqsh()).with("Q", newQueue()).with("AT", "localhost:" + rabbit.amqpsPort() + "/" + vhost);
        String send = "mqsh send $Q x --ca-file ca.pem -u amqps://guest:guest@$AT && ";

        cli.bash(send + "mqsh send $Q x --ca-file ca.pem -u amqps://guest:wrong@$AT")
                .assertFailed(6, "login");
        cli.bash(send + "mqsh send $Q x -u amqps://guest:guest@$AT").assertFailed(5, "not trusted");
        cli.bash(send + ": >ca.pem && " + send + "true").assertFailed(2, "ca.pem");
    }

    @Test
    void aPermissionThatMqshWithdrawsIsGoneAtOnce() throws Exception {
        String user = "user-" + vhost;
        api.putUser(user, "");
        api.permit(vhost, user, ".*", ".*", ".*");
        String send = "mqsh send " + newQueue() + " x -u amqp://" + user + ":" + ApiClient.PASSWORD + "@127.0.0.1:"
                + rabbit.amqpPort() + "/" + vhost;
        try {
            rig.insisting(mqsh())
                    .bash(send + " && mqsh permission delete " + user + " && " + send)
                    .assertFailed(6);
        } finally {
            api.call("DELETE", "users/" + user, null);
        }
    }
}
