package mqsh.cli.driver;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.RabbitMqHealth;

/** The capability to report a broker's version, totals and nodes, with the field names of RabbitMQ's API. */
public interface Health {
    /**
     * What the broker says of itself.
     *
     * @param name of the cluster, or of the broker
     * @param totals such as {@code queues} and {@code messages}; one that the broker does not tell is left out
     * @param whole false if the totals cover only what the login may see
     */
    record Overview(String product, String version, String name, ObjectNode totals, boolean whole) {}

    /** The broker's own implementation, or else one that uses its management API. */
    static Optional<Health> of(Broker broker) {
        return broker.capability(Health.class)
                .or(() -> broker.capability(ManagementApi.class).map(RabbitMqHealth::new));
    }

    Overview overview();

    /** Rows with at least {@code name} and {@code running}. Refuses if the login may not see the nodes. */
    List<JsonNode> nodes();
}
