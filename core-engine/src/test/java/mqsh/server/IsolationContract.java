package mqsh.server;

import static mqsh.testing.Clients.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Virtual hosts, users, permissions and policies, as a stock client meets them on either broker. */
abstract class IsolationContract {
    private interface Step {
        void on(Channel channel) throws Exception;
    }

    private final String user = "user-" + UUID.randomUUID();
    private String vhost;

    abstract ApiClient api();

    abstract String amqpUrl(String vhost);

    @BeforeEach
    void createVhostAndUser() throws Exception {
        vhost = api().createVhost();
        api().putUser(user, "");
        try (Connection admin = Clients.connect(amqpUrl(vhost))) {
            admin.createChannel().queueDeclare("q", true, false, false, null);
        }
    }

    @AfterEach
    void deleteThem() {
        api().request("DELETE", "vhosts/" + vhost, null);
        api().request("DELETE", "users/" + user, null);
    }

    @Test
    void virtualHostsShareNothingAndNeedAPermission() throws Exception {
        String other = api().createVhost();
        try (Connection there = Clients.connect(amqpUrl(other))) {
            assertThat(outcome(channel -> {})).isEqualTo("connection 530");
            api().permit(other, user, ".*", ".*", ".*");
            assertThat(outcome(channel -> {})).isEqualTo("connection 530");

            Channel channel = there.createChannel();
            channel.confirmSelect();
            assertThat(channel.queueDeclare("q", true, false, false, Map.of("x-max-length", 5))
                            .getMessageCount())
                    .isZero();
            channel.basicPublish("", "q", null, utf8("there"));
            channel.waitForConfirmsOrDie();
            api().permit(vhost, user, ".*", ".*", ".*");
            assertThat(outcome(here -> assertThat(here.basicGet("q", true)).isNull()))
                    .isEqualTo("allowed");
            assertThat(Clients.drainTexts(channel, "q")).containsExactly("there");
        } finally {
            api().deleteVhost(other);
        }
    }

    /** Each is the password "sécret" with the salt "salt". */
    @ParameterizedTest
    @CsvSource({
        "sha256, c2FsdHMCYzSjHhv1gdOslBNND1RL1RTDv7aDrE870YteAYLN",
        "sha512, c2FsdM7ltfpXeFnukvvxQFCpFZv8Oc2aGv0zk3iFp+Cg1883ahuOJh7NA06E6UHXiblzKaKCm9HggcOBY6yo2C7jIdo=",
        "md5, c2FsdJ7ja0UFwnAUOzkLsANTvFw="
    })
    void aPasswordHashLogsIn(String algorithm, String hash) throws Exception {
        api().call(
                        "PUT",
                        "users/" + user,
                        "{\"password_hash\":\"%s\",\"hashing_algorithm\":\"rabbit_password_hashing_%s\",\"tags\":\"\"}"
                                .formatted(hash, algorithm));
        api().permit(vhost, user, "", "", "");
        connect("sécret").close();
        assertThatThrownBy(() -> connect("secret")).isInstanceOf(AuthenticationFailureException.class);
    }

    @Test
    void aUserWithoutAPasswordCannotLogInWithAnEmptyOne() {
        api().call("PUT", "users/" + user, "{\"password_hash\":\"\",\"tags\":\"administrator\"}");
        api().permit(vhost, user, "", "", "");
        assertThatThrownBy(() -> connect("")).isInstanceOf(AuthenticationFailureException.class);
        assertThat(new ApiClient(api().url(), user, "")
                        .request("GET", "whoami", null)
                        .status())
                .isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource({
        "c, declare",
        "w, publish",
        "r, get consume purge",
        "wr, publish get consume purge bind",
        "cwr, declare publish get consume purge bind dead-letter"
    })
    void eachRightAllowsItsOwnOperations(String rights, String allowed) throws Exception {
        api().permit(
                        vhost,
                        user,
                        rights.contains("c") ? ".*" : "",
                        rights.contains("w") ? ".*" : "",
                        rights.contains("r") ? ".*" : "");
        Map<String, Step> operations = Map.of(
                "declare", channel -> channel.exchangeDeclare("x", "direct", true),
                "dead-letter",
                        channel -> channel.queueDeclare("d", true, false, false, Map.of("x-dead-letter-exchange", "x")),
                "publish", channel -> channel.basicPublish("amq.direct", "", null, utf8("m")),
                "get", channel -> channel.basicGet("q", true),
                "consume", channel -> channel.basicConsume("q", true, (tag, message) -> {}, tag -> {}),
                "purge", channel -> channel.queuePurge("q"),
                "bind", channel -> channel.queueBind("q", "amq.direct", "k"));
        for (Map.Entry<String, Step> operation : operations.entrySet()) {
            assertThat(outcome(operation.getValue()))
                    .as(operation.getKey())
                    .isEqualTo(List.of(allowed.split(" ")).contains(operation.getKey()) ? "allowed" : "channel 403");
        }
    }

    @Test
    void topicPermissionsLimitRoutingKeys() throws Exception {
        api().permit(vhost, user, ".*", ".*", ".*");
        api().call(
                        "PUT",
                        "topic-permissions/" + vhost + "/" + user,
                        "{\"exchange\":\"amq.topic\",\"write\":\"^{username}-\",\"read\":\"^public\"}");
        assertThat(outcome(channel -> channel.basicPublish("amq.topic", user + "-x", null, utf8("m"))))
                .isEqualTo("allowed");
        assertThat(outcome(channel -> channel.basicPublish("amq.topic", "other", null, utf8("m"))))
                .isEqualTo("channel 403");
        assertThat(outcome(channel -> channel.basicPublish("amq.direct", "other", null, utf8("m"))))
                .isEqualTo("allowed");
        assertThat(outcome(channel -> channel.queueBind("q", "amq.topic", "public.#")))
                .isEqualTo("allowed");
        assertThat(outcome(channel -> channel.queueBind("q", "amq.topic", "#"))).isEqualTo("channel 403");
    }

    @Test
    void onlyAnImpersonatorPublishesUnderAnotherName() throws Exception {
        api().permit(vhost, user, ".*", ".*", ".*");
        Step forge = channel -> channel.basicPublish(
                "", "q", new AMQP.BasicProperties.Builder().userId("guest").build(), utf8("m"));
        assertThat(outcome(forge)).isEqualTo("channel 406");
        api().putUser(user, "impersonator");
        assertThat(outcome(forge)).isEqualTo("allowed");
    }

    @Test
    void deletingAUserClosesItsConnections() throws Exception {
        api().permit(vhost, user, ".*", ".*", ".*");
        Connection connection = connect(ApiClient.PASSWORD);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> !api().call("GET", "vhosts/" + vhost + "/connections", null)
                        .isEmpty());
        api().call("DELETE", "users/" + user, null);
        await().atMost(Duration.ofSeconds(60)).until(() -> !connection.isOpen());
        assertThat(Clients.refusal(connection.getCloseReason())).isEqualTo("connection 320");
    }

    @Test
    void anOperatorPolicyCapsAPolicyOnAQueueThatExists() throws Exception {
        api().call("PUT", "policies/" + vhost + "/p", """
                {"pattern":"^q$","apply-to":"queues","definition":{"max-length":5,"dead-letter-exchange":"","dead-letter-routing-key":"dead"}}""");
        api().call("PUT", "operator-policies/" + vhost + "/cap", """
                {"pattern":"^q$","apply-to":"queues","definition":{"max-length":2}}""");
        try (Connection admin = Clients.connect(amqpUrl(vhost))) {
            Channel channel = admin.createChannel();
            channel.queueDeclare("dead", true, false, false, null);
            channel.confirmSelect();
            for (String body : List.of("1", "2", "3")) {
                channel.basicPublish("", "q", null, utf8(body));
            }
            channel.waitForConfirmsOrDie();
            await().atMost(Duration.ofSeconds(60)).until(() -> channel.messageCount("dead") == 1);
            assertThat(Clients.drainTexts(channel, "q")).containsExactly("2", "3");
        }
    }

    private Connection connect(String password) throws Exception {
        ConnectionFactory factory = Clients.factory(amqpUrl(vhost));
        factory.setUsername(user);
        factory.setPassword(password);
        return factory.newConnection();
    }

    private String outcome(Step step) throws Exception {
        try (Connection connection = connect(ApiClient.PASSWORD)) {
            Channel channel = connection.createChannel();
            step.on(channel);
            // A round trip, so that a refused publish shows.
            channel.basicQos(0);
            return "allowed";
        } catch (Exception e) {
            return Clients.refusal(e);
        }
    }
}
