package mqsh.cli.driver.jms.activemq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.cli.driver.activemq.JolokiaBeans;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.support.Json;
import org.apache.activemq.advisory.AdvisorySupport;

/** The topics, without the broker's advisories. A subscription with a wildcard is listed under its pattern. */
final class ActiveMqTopics implements TopicAdmin {
    private final ConnectionPool pool;
    private final JolokiaAccess jolokia;

    ActiveMqTopics(ConnectionPool pool, JolokiaAccess jolokia) {
        this.pool = pool;
        this.jolokia = jolokia;
    }

    @Override
    public Map<String, List<Subscriber>> topics() {
        return listed(pool.use(jolokia::beans));
    }

    static Map<String, List<Subscriber>> listed(JolokiaBeans beans) {
        Map<String, List<Subscriber>> topics = new TreeMap<>();
        Json.texts(beans.destinations("Topic", "Name"), "Name").forEach(name -> topics.put(name, new ArrayList<>()));
        for (JsonNode bean : beans.matching(
                "destinationType=Topic,endpoint=Consumer,*",
                "DestinationName",
                "ClientId",
                "SubscriptionName",
                "SubscriptionId",
                "Active",
                "PendingQueueSize",
                "DispatchedQueueSize",
                "Selector")) {
            topics.computeIfAbsent(bean.path("DestinationName").asText(), name -> new ArrayList<>())
                    .add(subscriber(bean));
        }
        topics.keySet().removeIf(name -> name.startsWith(AdvisorySupport.ADVISORY_TOPIC_PREFIX));
        return topics;
    }

    private static Subscriber subscriber(JsonNode bean) {
        boolean durable = bean.hasNonNull("SubscriptionName"); // Its attribute Durable is false while it is inactive.
        return new Subscriber(
                bean.path(durable ? "SubscriptionName" : "SubscriptionId").asText(),
                bean.path("ClientId").textValue(),
                durable,
                bean.path("Active").asBoolean(),
                bean.path("PendingQueueSize").asLong()
                        + bean.path("DispatchedQueueSize").asLong(),
                bean.path("Selector").textValue());
    }
}
