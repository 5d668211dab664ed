package mqsh.broker;

import mqsh.broker.vhost.VirtualHost;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Position;
import mqsh.model.definitions.Section;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.queue.MessageQueue;

/** A broker's definitions, without what RabbitMQ also leaves out: built-in exchanges and exclusive queues. */
public final class DefinitionsExport {
    private DefinitionsExport() {}

    public static Definitions of(BrokerNode broker) {
        Definitions.Builder all = builder();
        broker.users()
                .all()
                .forEach(user -> all.add(
                        Section.USERS,
                        new Item<>("", user, limits(broker.userLimits().of(user.name())), Position.NONE)));
        broker.users().permissions().forEach(granted -> all.add(Section.PERMISSIONS, granted.vhost(), granted));
        broker.users().topics().all().forEach(granted -> all.add(Section.TOPIC_PERMISSIONS, granted));
        broker.globalParameters().all().forEach(parameter -> all.add(Section.GLOBAL_PARAMETERS, "", parameter));
        for (VirtualHost vhost : broker.virtualHosts()) {
            all.add(Section.VHOSTS, new Item<>("", vhost.name(), VirtualHostSettings.describe(vhost), Position.NONE));
            add(vhost, vhost.name(), all);
        }
        return all.build();
    }

    /** One virtual host. The entries do not name it, so that they can be imported into any other. */
    public static Definitions of(VirtualHost vhost) {
        Definitions.Builder one = builder();
        add(vhost, "", one);
        return one.build();
    }

    /**
     * Everything that affects routing in the virtual host now, exclusive queues included. The entries name the virtual
     * host.
     */
    public static Definitions withExclusiveQueues(VirtualHost vhost) {
        Definitions.Builder one = builder();
        add(vhost, vhost.name(), one);
        vhost.queues().all().stream()
                .filter(queue -> queue.definition().exclusive())
                .forEach(queue -> add(vhost, queue, vhost.name(), one));
        return one.build();
    }

    private static FieldTable limits(FieldTable limits) {
        return FieldTable.EMPTY.with("limits", limits.isEmpty() ? null : limits);
    }

    private static Definitions.Builder builder() {
        return Definitions.builder()
                .header(FieldTable.builder()
                        .put("rabbit_version", BrokerNode.RABBITMQ_VERSION)
                        .put("rabbitmq_version", BrokerNode.RABBITMQ_VERSION)
                        .build());
    }

    private static void add(VirtualHost vhost, String label, Definitions.Builder document) {
        vhost.services
                .vhostLimits
                .asParameters(vhost.name())
                .forEach(limits -> document.add(Section.PARAMETERS, label, limits));
        vhost.listPolicies(false).forEach(policy -> document.add(Section.POLICIES, label, policy));
        vhost.listPolicies(true).forEach(policy -> document.add(Section.OPERATOR_POLICIES, label, policy));
        for (ExchangeDefinition exchange : vhost.exchanges().all()) {
            if (!exchange.isReserved()) {
                document.add(Section.EXCHANGES, label, exchange);
            }
            vhost.bindings().toExchange(exchange.name()).forEach(bound -> document.add(Section.BINDINGS, label, bound));
        }
        for (MessageQueue queue : vhost.queues().all()) {
            if (!queue.definition().exclusive()) {
                add(vhost, queue, label, document);
            }
        }
    }

    private static void add(VirtualHost vhost, MessageQueue queue, String label, Definitions.Builder document) {
        document.add(Section.QUEUES, label, queue.definition());
        vhost.bindings().toQueue(queue.name()).forEach(bound -> document.add(Section.BINDINGS, label, bound));
    }
}
