package mqsh.cli.command.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import mqsh.cli.testing.ClosedPort;
import mqsh.cli.testing.OnRabbitMq;
import mqsh.cli.testing.Outcome;
import mqsh.testing.Clients;
import org.junit.jupiter.api.Test;

class ChecksOnRabbitMqIT extends OnRabbitMq {
    private static List<String> withStatus(Outcome doctor, String status) {
        return doctor.json()
                .valueStream()
                .filter(check -> check.path("status").asText().equals(status))
                .map(check -> check.path("check").asText())
                .toList();
    }

    private Outcome doctor(String url, String... options) {
        return mqsh().on(url)
                .run(Stream.concat(Stream.of("doctor", "-o", "json"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private String secureUrl() {
        return "amqps://guest:guest@localhost:" + rabbit.amqpsPort() + "/" + vhost;
    }

    @Test
    void doctorPassesASoundBroker() {
        assertThat(withStatus(doctor(rabbit.amqpUrl(vhost)).assertOk(), "ok"))
                .startsWith(
                        "name", "port", "protocol", "login", "virtual host", "permissions", "management API", "alarms")
                .contains("service", "nodes", "partitions", "feature-flags");
    }

    @Test
    void doctorNamesTheStepThatFails() throws IOException {
        try (ClosedPort closed = new ClosedPort()) {
            doctor("amqp://" + closed.address()).assertFailed(1, "the port check", "broker is running");
            doctor(rabbit.amqpUrl(vhost), "--api", "http://" + closed.address())
                    .assertFailed(1, "the management API check");
        }
        doctor(secureUrl()).assertFailed(1, "the TLS check", "--ca-file");
        doctor("amqps://127.0.0.1:" + rabbit.amqpPort()).assertFailed(1, "the TLS check");
        doctor("amqp://127.0.0.1:" + rabbit.amqpsPort()).assertFailed(1, "the protocol check", "amqps://");
        Outcome login =
                doctor("amqp://guest:hunter2@127.0.0.1:" + rabbit.amqpPort()).assertFailed(1, "the login check");
        assertThat(login.out() + login.err()).doesNotContain("hunter2");
        doctor(rabbit.amqpUrl("absent")).assertFailed(1, "the virtual host check");
    }

    @Test
    void doctorFindsMissingPermissionsWithAndWithoutAnAdministrator() {
        String user = "user-" + vhost;
        api.call("PUT", "users/" + user, "{\"password\":\"p\",\"tags\":\"management\"}");
        try {
            api.call("PUT", "permissions/" + vhost + "/" + user, "{\"configure\":\"\",\"write\":\"\",\"read\":\".*\"}");
            String url = "amqp://" + user + ":p@127.0.0.1:" + rabbit.amqpPort() + "/" + vhost;
            assertThat(doctor(url, "--api", api.url().replace("://", "://guest:guest@"))
                            .assertOk()
                            .out())
                    .contains("may not configure or write");
            assertThat(doctor(url).assertOk().out()).contains("may configure and write only some names");
        } finally {
            api.call("DELETE", "users/" + user, "");
        }
    }

    @Test
    void faultsAreOnlyForTheEmbeddedBroker() {
        mqsh().run("fault", "drop").assertFailed(7, "embedded");
        withoutApi().run("fault", "status").assertFailed(7, "embedded");
    }

    @Test
    void expectListensBeforeItsCommandSends() {
        assertThat(mqsh().ok("expect", "topic://a.*", "--", "mqsh", "send", "topic://a.b", "hi")
                        .out())
                .isEqualTo("hi\n");
    }

    @Test
    void aQuorumQueueIsNotEmptyWhileItsCountsLag() throws Exception {
        mqsh().ok("queue", "create", "held", "--arg", "x-queue-type=quorum");
        try (Connection connection = Clients.connect(rabbit.amqpUrl(vhost))) {
            var channel = connection.createChannel();
            channel.basicConsume("held", false, new DefaultConsumer(channel));
            mqsh().ok("send", "held", "x");
            awaitReady("held", 0);
            mqsh().run("wait", "--queue", "held", "--empty", "--timeout", "0").assertFailed(3, "1 unacknowledged");
        }
    }
}
