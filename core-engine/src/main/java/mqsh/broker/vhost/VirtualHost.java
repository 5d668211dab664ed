package mqsh.broker.vhost;

import java.util.List;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.SharedServices;
import mqsh.broker.service.Traffic;
import mqsh.model.FieldTable;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.PolicyRules;
import mqsh.queue.MessageQueue;
import mqsh.queue.WorkQueue;
import mqsh.routing.Router;
import mqsh.schedule.Steps;
import org.jspecify.annotations.Nullable;

/** One isolated set of exchanges, queues, bindings and policies. Nothing here checks a user's permissions. */
public final class VirtualHost {
    public static final String DEFAULT_QUEUE_TYPE = "default_queue_type";

    public final SharedServices services;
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
    private final VirtualHostPolicies policies = new VirtualHostPolicies(this);
    private FieldTable settings = FieldTable.EMPTY;
    private boolean traced;

    public VirtualHost(SharedServices services, String name) {
        this.services = services;
        this.name = name;
        this.traffic = new Traffic(services.traffic);
        this.retained = new RetainedMessages(name, services);
        this.enqueuer = new Enqueuer(this);
    }

    public String name() {
        return name;
    }

    /**
     * The settings as they were given. {@code tracing} and {@code default_queue_type} take effect; the rest is only
     * stored.
     */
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
        return policies.inForce;
    }

    public List<Policy> listPolicies(boolean operator) {
        return List.copyOf(policies.byName(operator).values());
    }

    public @Nullable Policy findPolicy(String policyName, boolean operator) {
        return policies.byName(operator).get(policyName);
    }

    public void putPolicy(Policy policy, boolean operator) {
        checkPolicy(policy, operator);
        policies.put(policy, operator);
    }

    public boolean deletePolicy(String policyName, boolean operator) {
        return policies.delete(policyName, operator);
    }

    public static void checkPolicy(Policy policy, boolean operator) {
        List<String> problems = PolicyRules.problemsWith(policy, operator);
        if (!problems.isEmpty()) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "invalid policy '" + policy.name() + "': " + String.join("; ", problems));
        }
    }

    /** Stores a policy without validating or applying it. Call {@link #applyPolicies} after the last one. */
    public void stagePolicy(Policy policy, boolean operator) {
        policies.stage(policy, operator);
    }

    public Steps applyPolicies() {
        return policies.applyAll();
    }

    /** Drops the messages that are ready in queues, held by delayed-message exchanges or retained. */
    public void purge() {
        // A connection that has closed may still be requeueing its messages.
        services.scheduler.longWork().finishAll();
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

    /** Resumes a dead letter that the journal recorded as unconfirmed. Returns false if its message is gone. */
    public boolean resumeDeadLetter(FieldTable note) {
        return deadLetters.resume(note);
    }

    /** The steps that remove all its queues, exchanges, retained messages and policies. */
    public Steps clearing() {
        return new Steps()
                .each(queues::all, queues::remove)
                .each(exchanges::all, exchanges::remove)
                .once(retained::clear)
                .then(policies.deleteAll());
    }
}
