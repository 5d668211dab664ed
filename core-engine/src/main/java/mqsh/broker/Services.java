package mqsh.broker;

import java.time.InstantSource;
import java.util.function.Consumer;
import mqsh.queue.Scheduler;
import mqsh.queue.Timers;
import mqsh.store.MessageStore;
import mqsh.store.Restored;

/** What the virtual hosts, users and sessions of one broker all draw on. */
final class Services {
    final MessageStore store;
    final Timers timers;
    final Scheduler scheduler;
    final Limits limits;
    final Catalog catalog;
    final Quota definitionQuota;
    final Quota consumerQuota;
    final AccountLimits vhostLimits;
    final AccountLimits userLimits;
    final Alarm alarm;
    final Traffic traffic = new Traffic(null);

    Services(MessageStore store, Restored restored, InstantSource clock, Limits limits, Consumer<String> notices) {
        this.store = store;
        this.timers = new Timers(clock);
        this.scheduler = new Scheduler(timers);
        this.limits = limits;
        this.catalog = new Catalog(store, restored.definitions());
        this.definitionQuota = new Quota("virtual hosts, queues, exchanges and bindings", limits.definitionBytes());
        this.consumerQuota = new Quota("channels and consumers", limits.consumerBytes());
        this.vhostLimits = new AccountLimits(catalog, Catalog.Kind.VHOST_LIMITS);
        this.userLimits = new AccountLimits(catalog, Catalog.Kind.USER_LIMITS);
        this.alarm = new Alarm(store, timers, limits.memoryBytes(), definitionQuota, consumerQuota, notices);
    }
}
