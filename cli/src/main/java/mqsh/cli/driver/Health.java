package mqsh.cli.driver;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.RabbitMqHealth;

/** The capability to say what a broker is, and how it fares. Rows use the field names of RabbitMQ's management API. */
public interface Health {
    /**
     * What the broker says of itself.
     *
     * @param name of the cluster, or of the broker
     * @param totals such as {@code queues} and {@code messages}; one that the broker does not tell is left out
     * @param whole false if the totals cover only what the login may see
     */
    record Overview(String product, String version, String name, ObjectNode totals, boolean whole) {}

    /** The broker's own, or what its management API tells. */
    static Optional<Health> of(Broker broker) {
        return broker.capability(Health.class)
                .or(() -> broker.capability(ManagementApi.class).map(RabbitMqHealth::new));
    }

    Overview overview();

    /** With at least {@code name} and {@code running}. Exit 6 if the login may not see them. */
    List<JsonNode> nodes();
}
