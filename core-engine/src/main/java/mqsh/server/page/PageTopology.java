package mqsh.server.page;

import static java.lang.System.identityHashCode;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.broker.DefinitionsExport;
import mqsh.broker.session.Client;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.topology.Topology;
import mqsh.topology.graph.Graph;
import mqsh.topology.graph.GraphJson;
import org.jspecify.annotations.Nullable;

/** What the page asks for every second: alarms, the queues' counts, and the graph if it has changed. */
final class PageTopology {
    /** Counts queues, exchanges and bindings. Building a larger graph would delay the broker's clients too long. */
    private static final int MAX_PARTS = 30_000;

    private PageTopology() {}

    /** The virtual hosts that the user may enter. */
    static FieldTable login(PageRequest request) {
        List<String> vhosts = request.broker().virtualHosts().stream()
                .map(VirtualHost::name)
                .filter(name ->
                        request.broker().users().permission(request.user().name(), name) != null)
                .sorted()
                .toList();
        return FieldTable.builder()
                .put("user", request.user().name())
                .put("vhosts", FieldValue.ofTexts(vhosts))
                .put("alarm", request.broker().alarm().reason())
                .build();
    }

    static FieldTable state(PageRequest request) {
        VirtualHost vhost = request.asClient(Client::vhost);
        FieldTable.Builder state = FieldTable.builder();
        String hidden = whyHidden(request, vhost);
        if (hidden != null) {
            return state.put("hidden", hidden).build();
        }
        String version = Identities.of(vhost) + " " + fingerprint(vhost);
        if (!version.equals(request.text("version"))) {
            List<String> exchanges = vhost.exchanges().all().stream()
                    .filter(exchange -> !exchange.internal() && !exchange.name().isEmpty())
                    .map(ExchangeDefinition::name)
                    .sorted()
                    .toList();
            state.put("graph", GraphJson.of(Graph.of(of(vhost), Map.of())))
                    .put("exchanges", FieldValue.ofTexts(exchanges));
        }
        return state.put("version", version).put("counts", counts(vhost)).build();
    }

    /** Why the page does not show the topology, or null if it does. */
    static @Nullable String whyHidden(PageRequest request, VirtualHost vhost) {
        if (!request.maySeeTopology()) {
            return "The topology needs a user with a management tag.";
        }
        long parts = vhost.queues().all().size();
        for (ExchangeDefinition exchange : vhost.exchanges().all()) {
            parts += 1 + vhost.bindings().from(exchange.name()).size();
        }
        return parts > MAX_PARTS
                ? "There are more than " + MAX_PARTS + " queues, exchanges and bindings."
                        + " To see them: mqsh topology show --format html"
                : null;
    }

    static Topology of(VirtualHost vhost) {
        return Topology.of(DefinitionsExport.withExclusiveQueues(vhost), vhost.name());
    }

    /** Changes whenever the topology does, because definitions are immutable and a change replaces the object. */
    private static long fingerprint(VirtualHost vhost) {
        long sum = identityHashCode(vhost.policies());
        for (MessageQueue queue : vhost.queues().all()) {
            sum = 31 * sum + identityHashCode(queue.definition());
        }
        for (ExchangeDefinition exchange : vhost.exchanges().all()) {
            sum = 31 * sum + identityHashCode(exchange);
            for (Binding binding : vhost.bindings().from(exchange.name())) {
                sum = 31 * sum + identityHashCode(binding);
            }
        }
        return sum;
    }

    /** Leaves out the queues that have neither messages nor consumers. */
    private static FieldValue counts(VirtualHost vhost) {
        List<FieldValue> rows = new ArrayList<>();
        for (MessageQueue queue : vhost.queues().all()) {
            QueueCounts counts = queue.counts();
            if (counts.ready() > 0 || counts.unacknowledged() > 0 || counts.consumers() > 0) {
                rows.add(PageQueues.counts(queue).build());
            }
        }
        return new FieldValue.Array(rows);
    }
}
