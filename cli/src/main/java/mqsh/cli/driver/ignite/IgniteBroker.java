package mqsh.cli.driver.ignite;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.PublishRequest;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Reading;
import mqsh.cli.driver.Source;
import mqsh.cli.driver.admin.ClusterListing;
import mqsh.cli.error.TopicsOnlyException;
import mqsh.cli.support.Json;
import org.apache.ignite.cluster.ClusterNode;

/** A cluster, seen from the client node. */
final class IgniteBroker implements Broker, Publishing, Reading, ClusterListing {
    private final ClientNode node;

    IgniteBroker(ClientNode node) {
        this.node = node;
    }

    @Override
    public String name() {
        return node.name();
    }

    @Override
    public boolean can(Ability ability) {
        return false;
    }

    @Override
    public String identify() {
        return nodes("servers").stream()
                .findFirst()
                .map(server -> "Ignite " + server.path("version").asText())
                .orElse("");
    }

    @Override
    public Publisher publisher(PublishRequest request, Publisher.Listener listener) {
        return new IgnitePublisher(node, request, listener);
    }

    @Override
    public Source read(ReadRequest request) {
        return IgniteSource.open(node, request);
    }

    @Override
    public List<JsonNode> nodes(String group) {
        NodeGroup chosen = NodeGroup.parse(group);
        return node.call(ignite -> chosen.in(ignite).nodes().stream()
                .sorted(Comparator.comparingLong(ClusterNode::order))
                .map(IgniteBroker::row)
                .toList());
    }

    private static JsonNode row(ClusterNode node) {
        ObjectNode row = Json.object()
                .put("id", node.id().toString())
                .put("name", node.<String>attribute("org.apache.ignite.ignite.name"))
                .put("type", node.isClient() ? "client" : "server")
                .put("local", node.isLocal())
                .put("order", node.order())
                .put(
                        "version",
                        node.version().major() + "." + node.version().minor() + "."
                                + node.version().maintenance());
        node.addresses().stream().sorted().forEach(row.putArray("addresses")::add);
        return row;
    }

    static Object topic(ClientNode node, Destination destination, DriverOptions options) {
        if (!(destination instanceof Destination.Topic)) {
            throw new TopicsOnlyException(node.name(), destination.name());
        }
        return node.classes().topic(destination.name(), options);
    }

    @Override
    public void close() {
        node.close();
    }
}
