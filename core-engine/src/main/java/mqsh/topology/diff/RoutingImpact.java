package mqsh.topology.diff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import mqsh.model.Definitions;
import mqsh.topology.Topology;

/**
 * Routes sample messages through both sides of a comparison. The samples come from the bindings of both, so every
 * impact that is reported is real, while one that needs a rare mix of key and headers can be missed.
 *
 * @param complete false if the topology was too large to try every sample
 */
public record RoutingImpact(List<Impact> impacts, boolean complete) {
    public static final RoutingImpact NONE = new RoutingImpact(List.of(), true);

    /** Losses come first. */
    public static RoutingImpact between(Definitions before, Definitions after) {
        Map<String, Topology> old = Topology.byVhost(before);
        Map<String, Topology> changed = Topology.byVhost(after);
        Set<String> vhosts = new TreeSet<>(old.keySet());
        vhosts.addAll(changed.keySet());
        List<Impact> impacts = new ArrayList<>();
        boolean complete = true;
        for (String vhost : vhosts) {
            ImpactProbe probe = new ImpactProbe(
                    old.computeIfAbsent(vhost, Topology::empty), changed.computeIfAbsent(vhost, Topology::empty));
            impacts.addAll(probe.run());
            complete &= probe.triedEverySample();
        }
        impacts.sort(Comparator.comparing(impact -> !impact.lost()));
        return new RoutingImpact(impacts, complete);
    }
}
