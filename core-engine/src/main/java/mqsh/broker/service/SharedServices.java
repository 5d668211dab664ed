package mqsh.broker.service;

import java.time.InstantSource;
import java.util.function.Consumer;
import mqsh.queue.StreamDeliveryBudget;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Scheduler;
import mqsh.store.MessageStore;
import mqsh.store.RestoredState;

/** The store, clock, scheduler and limits that all virtual hosts, users and sessions of one broker share. */
public final class SharedServices {
    public final MessageStore store;
    public final Deadlines timers;
    public final Scheduler scheduler;
    public final BrokerLimits limits;
    public final DefinitionCatalog catalog;
    public final Quota definitionQuota;
    public final Quota consumerQuota;
    public final AccountLimits vhostLimits;
    public final AccountLimits userLimits;
    public final Alarm alarm;
    public final StreamDeliveryBudget streamDeliveries;
    public final Traffic traffic = new Traffic(null);

    public SharedServices(
            MessageStore store,
            RestoredState restored,
            InstantSource clock,
            BrokerLimits limits,
            Consumer<String> notices) {
        this.store = store;
        this.timers = new Deadlines(clock);
        this.scheduler = new Scheduler(timers);
        this.limits = limits;
        this.catalog = new DefinitionCatalog(store, restored.definitions());
        this.definitionQuota = new Quota("virtual hosts, queues, exchanges and bindings", limits.definitionBytes());
        this.consumerQuota = new Quota("channels and consumers", limits.consumerBytes());
        this.vhostLimits = new AccountLimits(catalog, DefinitionCatalog.Kind.VHOST_LIMITS);
        this.userLimits = new AccountLimits(catalog, DefinitionCatalog.Kind.USER_LIMITS);
        this.streamDeliveries = new StreamDeliveryBudget(limits.memoryBytes() / 4, notices);
        this.alarm = new Alarm(store, timers, limits.memoryBytes(), definitionQuota, consumerQuota, notices);
    }
}
