package mqsh.broker.vhost;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import mqsh.broker.service.DefinitionCatalog;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.pattern.Pcre;
import mqsh.queue.MessageQueue;
import mqsh.schedule.Steps;
import org.jspecify.annotations.Nullable;

/** The policies of a virtual host. A change reaches only the queues and exchanges whose names it may match. */
final class VirtualHostPolicies {
    private static final int UNITS_PER_QUEUE = 4;

    private final VirtualHost vhost;
    private final Map<String, Policy> userPolicies = new TreeMap<>();
    private final Map<String, Policy> operatorPolicies = new TreeMap<>();
    final Policies inForce = new Policies(List.of(), List.of());
    private int withAlternates;

    VirtualHostPolicies(VirtualHost vhost) {
        this.vhost = vhost;
        vhost.router.setPolicies(inForce);
    }

    Map<String, Policy> byName(boolean operator) {
        return operator ? operatorPolicies : userPolicies;
    }

    void put(Policy policy, boolean operator) {
        boolean hadAlternates = withAlternates > 0;
        Policy replaced = stage(policy, operator);
        apply(
                replaced == null || replaced.pattern().equals(policy.pattern())
                        ? List.of(policy)
                        : List.of(policy, replaced),
                hadAlternates);
    }

    boolean delete(String name, boolean operator) {
        boolean hadAlternates = withAlternates > 0;
        Policy policy = forget(name, operator);
        if (policy != null) {
            vhost.services.catalog.remove(kind(operator), vhost.name(), policy.toTable());
            apply(List.of(policy), hadAlternates);
        }
        return policy != null;
    }

    /** Stores the policy without applying it, and returns the policy that it replaces. */
    @Nullable
    Policy stage(Policy policy, boolean operator) {
        vhost.services.catalog.put(kind(operator), vhost.name(), policy.toTable());
        Policy replaced = forget(policy.name(), operator);
        byName(operator).put(policy.name(), policy);
        inForce.add(policy, operator);
        withAlternates += alternatesIn(policy);
        return replaced;
    }

    Steps applyAll() {
        return new Steps().once(() -> vhost.router.setPolicies(inForce)).each(vhost.queues()::all, this::reconfigure);
    }

    Steps deleteAll() {
        return new Steps()
                .each(() -> List.copyOf(userPolicies.keySet()), name -> delete(name, false))
                .each(() -> List.copyOf(operatorPolicies.keySet()), name -> delete(name, true));
    }

    private @Nullable Policy forget(String name, boolean operator) {
        Policy policy = byName(operator).remove(name);
        if (policy != null) {
            inForce.remove(policy, operator);
            withAlternates -= alternatesIn(policy);
        }
        return policy;
    }

    private void apply(List<Policy> changed, boolean hadAlternates) {
        Steps steps = new Steps();
        for (Policy policy : changed) {
            Predicate<String> affected = Policies.namesAffectedBy(policy);
            if (hadAlternates || withAlternates > 0) {
                vhost.router.policiesChanged(affected);
            }
            steps.each(
                    () -> vhost.queues().matching(Pcre.requiredPrefix(policy.pattern()), affected), this::reconfigure);
        }
        vhost.services.scheduler.longWork().begin(steps);
    }

    private void reconfigure(MessageQueue queue) {
        vhost.services.scheduler.spend(UNITS_PER_QUEUE);
        if (!queue.isDeleted()) {
            queue.reconfigure(vhost.queues().settingsFor(queue.definition()));
        }
    }

    private static int alternatesIn(Policy policy) {
        return policy.definition().get(ExchangeDefinition.ALTERNATE_EXCHANGE) == null ? 0 : 1;
    }

    private static DefinitionCatalog.Kind kind(boolean operator) {
        return operator ? DefinitionCatalog.Kind.OPERATOR_POLICY : DefinitionCatalog.Kind.POLICY;
    }
}
