package mqsh.broker.vhost;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.Services;
import mqsh.broker.service.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyRules;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.routing.Router;

/** One isolated set of exchanges, queues, bindings and policies. Nothing here checks a user's permissions. */
public final class VirtualHost {
    public static final String DEFAULT_QUEUE_TYPE = "default_queue_type";

    public final Services services;
    final Router router = new Router();
    public final Enqueuer enqueuer;
    final DeadLetters deadLetters = new DeadLetters(this);

    private final String name;
    private final Traffic traffic;
    private final RetainedMessages retained;
    private final Queues queues = new Queues(this);
    private final Exchanges exchanges = new Exchanges(this);
    private final Bindings bindings = new Bindings(this);
    private final Taps taps = new Taps(this);
    private final Map<String, Policy> userPolicies = new TreeMap<>();
    private final Map<String, Policy> operatorPolicies = new TreeMap<>();
    private Policies policies = Policies.NONE;
    private FieldTable settings = FieldTable.EMPTY;
    private boolean traced;

    public VirtualHost(Services services, String name) {
        this.services = services;
        this.name = name;
        this.traffic = new Traffic(services.traffic);
        this.retained = new RetainedMessages(name, services);
        this.enqueuer = new Enqueuer(this);
    }

    public String name() {
        return name;
    }

    /** As they were put. {@code tracing} and {@code default_queue_type} take effect; the rest is only kept. */
    public FieldTable settings() {
        return settings;
    }

    public Traffic traffic() {
        return traffic;
    }

    public Queues queues() {
        return queues;
    }

    public Exchanges exchanges() {
        return exchanges;
    }

    public Bindings bindings() {
        return bindings;
    }

    public Taps taps() {
        return taps;
    }

    public RetainedMessages retained() {
        return retained;
    }

    public Policies policies() {
        return policies;
    }

    public List<Policy> listPolicies(boolean operator) {
        return List.copyOf(policyMap(operator).values());
    }

    public void putPolicy(Policy policy, boolean operator) {
        checkPolicy(policy, operator);
        Policy replaced = policyMap(operator).get(policy.name());
        stagePolicy(policy, operator);
        applyPoliciesAfter(replaced == null ? List.of(policy) : List.of(policy, replaced));
    }

    public boolean deletePolicy(String policyName, boolean operator) {
        Policy policy = policyMap(operator).remove(policyName);
        if (policy != null) {
            services.catalog.remove(policyKind(operator), name, policy.toTable());
            applyPoliciesAfter(List.of(policy));
        }
        return policy != null;
    }

    public static void checkPolicy(Policy policy, boolean operator) {
        List<String> problems = PolicyRules.problemsWith(policy, operator);
        if (!problems.isEmpty()) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "invalid policy '" + policy.name() + "': " + String.join("; ", problems));
        }
    }

    /** One of many, unchecked, that take effect together at {@link #applyPolicies}. */
    public void stagePolicy(Policy policy, boolean operator) {
        services.catalog.put(policyKind(operator), name, policy.toTable());
        policyMap(operator).put(policy.name(), policy);
    }

    public void applyPolicies() {
        applyPolicies(queue -> true);
    }

    /** Drops the messages that are ready in queues, held by delayed-message exchanges or retained. */
    public void purge() {
        queues.all().forEach(MessageQueue::purge);
        exchanges.delayed.values().forEach(DelayedMessages::discard);
        retained.clear();
    }

    public void configure(FieldTable changed) {
        settings = changed;
        traced = changed.flag("tracing");
    }

    public boolean isTraced() {
        return traced;
    }

    public Resource queueResource(String queue) {
        return new Resource("queue", queue, name);
    }

    public Resource exchangeResource(String exchange) {
        return new Resource("exchange", exchange, name);
    }

    /** Writes the messages that are in memory alone to the journal. */
    public void save() {
        for (MessageQueue queue : queues.all()) {
            if (queue instanceof WorkQueue work) {
                work.save();
            }
        }
        deadLetters.save();
    }

    public void clear() {
        queues.all().forEach(queues::remove);
        exchanges.all().forEach(exchanges::remove);
        retained.clear();
        for (boolean operator : new boolean[] {false, true}) {
            policyMap(operator)
                    .values()
                    .forEach(policy -> services.catalog.remove(policyKind(operator), name, policy.toTable()));
            policyMap(operator).clear();
        }
        applyPolicies();
    }

    private void applyPoliciesAfter(List<Policy> changed) {
        applyPolicies(Policies.namesAffectedBy(changed));
    }

    private void applyPolicies(Predicate<String> affected) {
        policies = policies.changedTo(userPolicies.values(), operatorPolicies.values());
        router.setPolicies(policies);
        for (MessageQueue queue : queues.all()) {
            if (affected.test(queue.name())) {
                queue.reconfigure(queues.settingsFor(queue.definition()));
            }
        }
    }

    private Map<String, Policy> policyMap(boolean operator) {
        return operator ? operatorPolicies : userPolicies;
    }

    private static Kind policyKind(boolean operator) {
        return operator ? Kind.OPERATOR_POLICY : Kind.POLICY;
    }
}
