package mqsh.topology.forward;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.definitions.Item;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.Parameter;
import mqsh.model.policy.Policy;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import mqsh.topology.Topology;
import org.jspecify.annotations.Nullable;

/** The exchanges and queues of one virtual host whose policies name an upstream. */
public final class FederatedEntities {
    private final Topology topology;
    private final Map<String, FieldTable> upstreams = new TreeMap<>();
    private final Map<String, List<FieldValue>> sets = new HashMap<>();

    /** Parameters of other virtual hosts are ignored. */
    public FederatedEntities(Topology topology, List<Item<Parameter>> parameters) {
        this.topology = topology;
        for (Item<Parameter> item : parameters) {
            Parameter parameter = item.value();
            if (!item.vhost().equals(topology.vhost())) {
                continue;
            }
            if (parameter.isUpstream() && parameter.value() instanceof FieldTable upstream) {
                upstreams.put(parameter.name(), upstream);
            } else if (parameter.component().equals(Parameter.UPSTREAM_SET)
                    && parameter.value() instanceof FieldValue.Array members) {
                sets.put(parameter.name(), members.values());
            }
        }
    }

    public List<Forwarding> links(Set<String> own) {
        List<Forwarding> links = new ArrayList<>();
        ForwardingEnd here = ForwardingEnd.local(topology.vhost());
        for (ExchangeDefinition exchange : topology.router().exchanges()) {
            if (!exchange.internal()) {
                upstreamsOf(topology.policies().policyFor(exchange))
                        .forEach((name, upstream) -> links.add(new Forwarding(
                                Forwarding.Kind.FEDERATION,
                                name,
                                ForwardingEnd.at(upstream.get("uri"), own)
                                        .exchange(requireNonNullElse(upstream.text("exchange"), exchange.name()), null),
                                here.exchange(exchange.name(), null))));
            }
        }
        for (String queue : topology.queueNames()) {
            upstreamsOf(topology.policies().policyFor(requireNonNull(topology.queue(queue))))
                    .forEach((name, upstream) -> links.add(new Forwarding(
                            Forwarding.Kind.FEDERATION,
                            name,
                            ForwardingEnd.at(upstream.get("uri"), own)
                                    .queue(requireNonNullElse(upstream.text("queue"), queue)),
                            here.queue(queue))));
        }
        return links;
    }

    /** A member of a set may override its upstream's settings. */
    private Map<String, FieldTable> upstreamsOf(@Nullable Policy policy) {
        FieldTable definition = policy == null ? FieldTable.EMPTY : policy.definition();
        String set = requireNonNullElse(definition.text(Parameter.UPSTREAM_SET), "");
        if (set.equals("all")) {
            return upstreams;
        }
        Map<String, FieldTable> chosen = new TreeMap<>();
        Pcre pattern = patternIn(definition);
        upstreams.forEach((name, upstream) -> {
            if (name.equals(definition.text(Parameter.UPSTREAM))
                    || (pattern != null && pattern.searchAsCurrent(name) == Pcre.Search.FOUND)) {
                chosen.put(name, upstream);
            }
            for (FieldValue member : sets.getOrDefault(set, List.of())) {
                if (member instanceof FieldTable overrides && name.equals(overrides.text("upstream"))) {
                    chosen.put(name, upstream.toBuilder().putAll(overrides).build());
                }
            }
        });
        return chosen;
    }

    private static @Nullable Pcre patternIn(FieldTable definition) {
        String pattern = definition.text("federation-upstream-pattern");
        try {
            return pattern == null ? null : Pcre.compile(pattern);
        } catch (PatternException unusable) {
            return null;
        }
    }
}
