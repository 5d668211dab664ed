package mqsh.cli.command.topology;

import static mqsh.cli.driver.management.ManagementApi.path;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Failure;
import mqsh.cli.support.Json;
import mqsh.model.Definitions;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;
import mqsh.topology.Topology;
import mqsh.topology.forward.FederatedEntities;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.Forwardings;

/** The shovels and federation links around a live broker's virtual host. */
final class LiveForwardings {
    private LiveForwardings() {}

    /** If they cannot be read, this only warns, because the routes within the virtual host are still right. */
    static Forwardings around(Topology topology, Invocation invocation) {
        try {
            return hasNone(invocation.management()) ? Forwardings.NONE : ask(topology, invocation);
        } catch (Failure failure) {
            invocation.cancellation().throwIfCancelled();
            invocation.notices().warn("any shovels and federation links are left out: " + failure.getMessage());
            return Forwardings.NONE;
        }
    }

    /**
     * Detects the usual case in two requests. A shovel from the broker's configuration file shows only in the status
     * listing.
     */
    private static boolean hasNone(ManagementApi api) {
        return api.findIfAllowed("parameters")
                        .filter(rows -> rows.valueStream()
                                .allMatch(row ->
                                        Parameter.fromTable(Json.table(row)).plugin() == null))
                        .isPresent()
                && api.findIfAllowed("shovels").filter(rows -> !rows.isEmpty()).isEmpty();
    }

    private static Forwardings ask(Topology topology, Invocation invocation) {
        ManagementApi api = invocation.management();
        Definitions.Builder definitions = Definitions.builder();
        List<Forwarding> running = new ArrayList<>();
        Set<String> own = new HashSet<>();
        List<String> unseen = new ArrayList<>();
        for (Forwarders.Kind kind : Forwarders.Kind.values()) {
            Forwarders forwarders = new Forwarders(api, kind);
            Forwarders.Survey survey = forwarders.survey(true);
            if (!survey.defined() && survey.states() == Forwarders.Visibility.NEEDS_TAG) {
                unseen.add(kind.plural());
            }
            if (!survey.rows().isEmpty() && own.isEmpty()) {
                own.addAll(Forwarders.ownAddresses(api, invocation.target().url()));
            }
            survey.rows().forEach(row -> forwarders.forwarding(row, own).ifPresent(running::add));
            if (kind == Forwarders.Kind.FEDERATION
                    && survey.states() != Forwarders.Visibility.SEEN
                    && !survey.rows().isEmpty()) {
                api.get(path("parameters", Parameter.UPSTREAM))
                        .forEach(row -> definitions.add(
                                Section.PARAMETERS, row.path("vhost").asText(), Parameter.fromTable(Json.table(row))));
                running.addAll(
                        new FederatedEntities(topology, definitions.build().items(Section.PARAMETERS)).links(own));
            }
        }
        if (!unseen.isEmpty()) {
            invocation
                    .notices()
                    .info("Any " + String.join(" and ", unseen)
                            + " are left out: seeing them needs the tag monitoring or policymaker.");
        }
        // A link that reads an exchange here has a queue here, whose bindings already show exactly what it takes.
        running.removeIf(link -> link.kind() == Forwarding.Kind.FEDERATION
                && link.from().isExchange()
                && link.from().isIn(topology.vhost()));
        return Forwardings.of(topology, Definitions.builder().build(), own, running);
    }
}
