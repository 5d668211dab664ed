package mqsh.server.management;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.http.client.Client;
import com.rabbitmq.http.client.ClientParameters;
import com.rabbitmq.http.client.HttpClientException;
import com.rabbitmq.http.client.domain.BindingInfo;
import com.rabbitmq.http.client.domain.DetailsParameters;
import com.rabbitmq.http.client.domain.MessageStats;
import com.rabbitmq.http.client.domain.OverviewResponse;
import com.rabbitmq.http.client.domain.QueueInfo;
import com.rabbitmq.http.client.domain.UserPermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.testing.ApiClient;
import mqsh.testing.Clients;
import mqsh.testing.RabbitMq;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Hop, RabbitMQ's own client for the management API, finds the same on RabbitMQ and on the embedded broker. */
@ParameterizedClass
@ValueSource(strings = {"embedded", "RabbitMQ"})
class HopIT {
    @Parameter
    String kind;

    @AutoClose
    private final EmbeddedBroker broker = EmbeddedBroker.start();

    private final String vhost = "hop-" + UUID.randomUUID();
    private Client hop;
    private String amqpUrl;

    @BeforeEach
    void connect() throws Exception {
        boolean embedded = kind.equals("embedded");
        String api =
                embedded ? broker.address(Protocol.HTTP) : RabbitMq.node().api().url();
        amqpUrl = embedded ? broker.amqpUrl(vhost) : RabbitMq.node().amqpUrl(vhost);
        hop = new Client(
                new ClientParameters().url(api + "/api/").username("guest").password("guest"));
        hop.createVhost(vhost);
    }

    @AfterEach
    void cleanUp() {
        hop.deleteVhost(vhost);
        hop.deleteUser(vhost);
    }

    @Test
    void theNodeDescribesItself() {
        OverviewResponse overview = hop.getOverview();
        assertThat(overview.getContexts()).isNotEmpty();
        assertThat(hop.getNode(overview.getNode()).getAvailableExchangeTypes()).isNotEmpty();
        assertThat(hop.getFeatureFlags()).anyMatch(flag -> flag.getName().equals("rabbitmq_4.3.0"));
        assertThat(hop.getDeprecatedFeatures())
                .anyMatch(feature -> feature.getName().equals("global_qos"));
        assertThat(hop.getGlobalParameters())
                .anyMatch(parameter -> parameter.getName().equals("internal_cluster_id"));
    }

    @Test
    void countsComeWithTheirDetails() throws Exception {
        try (Connection connection = Clients.connect(amqpUrl)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("q", true, false, false, null);
            channel.basicGet("q", true);
            channel.confirmSelect();
            for (int i = 0; i < 3; i++) {
                channel.basicPublish("", "q", null, new byte[1]);
            }
            channel.waitForConfirmsOrDie();
            channel.basicGet("q", true);

            await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(() -> {
                QueueInfo queue = hop.getQueue(vhost, "q", new DetailsParameters().lengths(60, 5));
                assertThat(queue.getTotalMessages()).isEqualTo(2);
                assertThat(queue.getMessagesDetails().getAverage()).isPositive();
                assertThat(queue.getMessagesReadyDetails().getSamples()).isNotEmpty();
                MessageStats stats = hop.getVhost(vhost).getMessageStats();
                assertThat(List.of(
                                stats.getBasicPublish(),
                                stats.getPublisherConfirm(),
                                stats.getBasicGetNoAck(),
                                stats.getBasicDeliver()))
                        .containsExactly(3L, 3L, 1L, 0L);
            });
        }
    }

    @Test
    void bindingsAreRemovedByTheKeysThatTheListGives() {
        hop.declareQueue(vhost, "q", new QueueInfo(true, false, false));
        for (String key : List.of("", "a b", "a+b", "100%", "a%20b", "é/#")) {
            hop.bindQueue(vhost, "q", "amq.direct", key);
        }
        hop.bindQueue(vhost, "q", "amq.direct", "a b", Map.of("x", 1));

        List<BindingInfo> left = new ArrayList<>(hop.getQueueBindingsBetween(vhost, "amq.direct", "q"));
        assertThat(left).hasSize(7);
        ApiClient api = kind.equals("embedded")
                ? new ApiClient(broker.address(Protocol.HTTP), "guest", "guest")
                : RabbitMq.node().api();
        while (!left.isEmpty()) {
            api.call(
                    "DELETE",
                    "bindings/" + vhost + "/e/amq.direct/q/q/"
                            + ApiClient.segment(left.remove(0).getPropertiesKey()),
                    null);
            assertThat(hop.getQueueBindingsBetween(vhost, "amq.direct", "q"))
                    .extracting(BindingInfo::getPropertiesKey)
                    .containsExactlyInAnyOrderElementsOf(
                            left.stream().map(BindingInfo::getPropertiesKey).toList());
        }
    }

    @Test
    void theLimitsOfAVirtualHostHold() throws Exception {
        hop.limitMaxNumberOfQueues(vhost, 1);
        assertThat(hop.getVhostLimits(vhost).getMaxQueues()).isOne();
        try (Connection connection = Clients.connect(amqpUrl)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("first", true, false, false, null);
            channel.queueDeclare("first", true, false, false, null);
            assertThatThrownBy(() -> channel.queueDeclare("second", true, false, false, null))
                    .hasStackTraceContaining("406")
                    .hasStackTraceContaining(
                            "cannot declare queue 'second': queue limit in vhost '" + vhost + "' (1) is reached");
        }

        hop.limitMaxNumberOfConnections(vhost, 0);
        assertThatThrownBy(() -> Clients.connect(amqpUrl))
                .hasStackTraceContaining("530")
                .hasStackTraceContaining("connection limit (0) is reached");
        hop.clearMaxConnectionsLimit(vhost);
        Clients.connect(amqpUrl).close();
    }

    @Test
    void theLimitsOfAUserHold() throws Exception {
        hop.createUser(vhost, "guest".toCharArray(), List.of());
        hop.updatePermissions(vhost, vhost, new UserPermissions(".*", ".*", ".*"));
        String url = amqpUrl.replace("//guest:", "//" + vhost + ":");
        hop.limitUserMaxChannels(vhost, 0);
        assertThat(hop.getUserLimits(vhost).getMaxChannels()).isZero();
        Connection connection = Clients.connect(url);
        assertThatThrownBy(connection::createChannel).hasStackTraceContaining("530");
        connection.abort();

        hop.limitUserMaxConnections(vhost, 0);
        assertThatThrownBy(() -> Clients.connect(url)).hasStackTraceContaining("user connection limit (0) is reached");
    }

    @Test
    void aProtectedVirtualHostStays() {
        hop.enableVhostDeletionProtection(vhost);
        try {
            assertThatThrownBy(() -> hop.deleteVhost(vhost))
                    .isInstanceOfSatisfying(
                            HttpClientException.class,
                            refusal -> assertThat(refusal.status()).isEqualTo(412));
        } finally {
            hop.disableVhostDeletionProtection(vhost);
        }
    }
}
