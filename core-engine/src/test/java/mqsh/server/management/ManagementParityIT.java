package mqsh.server.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import mqsh.testing.ApiClient.Reply;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Makes the same requests of the embedded broker and of RabbitMQ, and compares the answers. */
class ManagementParityIT {
    private static final Map<String, String> TAGS = Map.of(
            "untagged",
            "",
            "outsider",
            "management",
            "limited",
            "management",
            "management",
            "management",
            "policymaker",
            "policymaker",
            "monitoring",
            "monitoring",
            "administrator",
            "administrator");
    private static final Map<String, String> PERMISSIONS =
            Map.of("untagged", ".*", "limited", "^mine", "management", ".*", "policymaker", ".*");
    private static final List<String> VHOST_SETTINGS = List.of(
            "name", "description", "tags", "metadata", "tracing", "default_queue_type", "protected_from_deletion");

    private final String vhost = "parity-" + UUID.randomUUID();
    private final EmbeddedBroker broker = EmbeddedBroker.start();
    private final ApiClient embedded = new ApiClient(broker.address(Protocol.HTTP), "guest", "guest");
    private final ApiClient real = RabbitMq.node().api();

    @BeforeEach
    void createVhost() {
        Stream.of(embedded, real).forEach(api -> api.call("PUT", "vhosts/" + vhost, "{}"));
    }

    @AfterEach
    void cleanUp() {
        broker.close();
        real.deleteVhost(vhost);
        TAGS.keySet().forEach(user -> real.request("DELETE", "users/" + vhost + user, null));
    }

    @Test
    void bothAnswerTheSameRequestsAlike() throws IOException {
        Stream.of(embedded, real).forEach(this::createUsers);
        SoftAssertions differences = new SoftAssertions();
        try (InputStream script = getClass().getResourceAsStream("requests.txt")) {
            new String(script.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .forEach(line -> differences
                            .assertThat(answer(embedded, line))
                            .as(line)
                            .isEqualTo(answer(real, line)));
        }
        differences.assertAll();
    }

    @Test
    void bothDescribeClientsAndTheirQueuesAlike() throws Exception {
        try (Connection ours = busyClient(broker.amqpUrl(vhost));
                Connection theirs = busyClient(RabbitMq.node().amqpUrl(vhost))) {
            List<String> requests = List.of(
                    "GET vhosts/~/connections?columns=user,vhost,state,type,channels,protocol,ssl,peer_host,auth_mechanism,"
                            + "user_provided_name",
                    "GET vhosts/~/channels?columns=user,vhost,number,confirm,transactional,consumer_count,prefetch_count,"
                            + "messages_unacknowledged,messages_unconfirmed,message_stats.publish,message_stats.deliver_get",
                    "GET consumers/~?columns=consumer_tag,queue,ack_required,exclusive,prefetch_count,active,activity_status,"
                            + "arguments,channel_details.number,channel_details.user",
                    "GET queues/~/work?columns=state,consumers,messages,messages_ready,messages_unacknowledged,message_bytes,"
                            + "message_bytes_ready,message_bytes_unacknowledged,policy,operator_policy,exclusive_consumer_tag,"
                            + "single_active_consumer_tag,effective_policy_definition,consumer_details.consumer_tag,"
                            + "message_stats.publish,message_stats.deliver_get");
            for (String request : requests) {
                // The embedded broker is right at once; RabbitMQ's statistics take a few seconds to catch up.
                Reply atOnce = answer(embedded, request);
                await().atMost(Duration.ofSeconds(30))
                        .pollDelay(Duration.ZERO)
                        .untilAsserted(() -> assertThat(atOnce).as(request).isEqualTo(answer(real, request)));
            }
        }
    }

    /** Not compared, since RabbitMQ 4 answers this request with HTTP 500. */
    @Test
    void aMonitorPagesThroughVirtualHostsThatItMayNotEnter() {
        createUsers(embedded);
        assertThat(answer(embedded, "monitoring GET vhosts?page=1&name=~&columns=name")
                        .json()
                        .get("items"))
                .hasToString("[{\"name\":\"" + vhost + "\"}]");
    }

    private Connection busyClient(String url) throws Exception {
        Connection connection = Clients.factory(url).newConnection("billing");
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        channel.queueDeclare("work", true, false, false, null);
        for (String body : List.of("a", "bb", "ccc")) {
            channel.basicPublish("", "work", null, Clients.utf8(body));
        }
        channel.waitForConfirmsOrDie();
        channel.basicQos(2);
        channel.basicConsume("work", false, "worker", (tag, message) -> {}, tag -> {});
        return connection;
    }

    private void createUsers(ApiClient api) {
        TAGS.forEach((user, tags) -> api.putUser(vhost + user, tags));
        PERMISSIONS.forEach((user, pattern) -> api.permit(vhost, vhost + user, pattern, pattern, pattern));
    }

    /** The wording of an error is not compared. RabbitMQ's list of virtual hosts ignores {@code columns}. */
    private Reply answer(ApiClient api, String line) {
        String user = line.substring(0, line.indexOf(' '));
        boolean named = TAGS.containsKey(user);
        String[] parts = line.substring(named ? user.length() + 1 : 0)
                .replace("~", vhost)
                .split(" ", 3);
        Reply reply =
                (named ? api.as(vhost + user) : api).request(parts[0], parts[1], parts.length > 2 ? parts[2] : null);
        if (reply.json().has("protocols")) {
            // The test node has more listeners, such as the one for clustering.
            ((ObjectNode) reply.json())
                    .put("protocols", reply.json().get("protocols").toString().contains("\"amqp\""));
        }
        if (parts[1].equals("vhosts")) {
            reply.json().forEach(row -> ((ObjectNode) row).retain(VHOST_SETTINGS));
        }
        return reply.status() < 400 ? reply : new Reply(reply.status(), null);
    }
}
