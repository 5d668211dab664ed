package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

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

    Overview overview();

    /** Rows with at least {@code name} and {@code running}. Refuses if the login may not see the nodes. */
    List<JsonNode> nodes();
}
