package mqsh.broker;

import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.broker.Catalog.Kind;
import mqsh.model.FieldTable;
import mqsh.model.Fields;
import mqsh.model.User;
import mqsh.queue.Scheduler;
import mqsh.queue.Timers;
import mqsh.store.BodiesInFlight;
import mqsh.store.MessageStore;
import mqsh.store.Restored;
import org.jspecify.annotations.Nullable;

/** The whole state of a broker. Operations take effect at once; {@link #endBatch()} does what follows from them. */
public final class Broker {
    /** The release whose behaviour is followed, as told to clients that choose features by version. */
    public static final String RABBITMQ_VERSION = "4.3.0";

    public static final String NODE_NAME = "mqsh@localhost";
    public static final String DEFAULT_VHOST = "/";

    final MessageStore store;
    final Timers timers;
    final Scheduler scheduler;
    final Catalog catalog;
    final Quota definitionQuota;
    final Quota consumerQuota;
    final Set<Confirms> awaitingDisk = new LinkedHashSet<>();
    private final Limits limits;
    private final Alarm alarm;
    private final Faults faults;
    private final Users users = new Users(this);
    private final Map<String, VirtualHost> virtualHosts = new TreeMap<>();
    private final Set<Client> clients = new LinkedHashSet<>();

    private final GlobalParameters globalParameters = new GlobalParameters(this);
    private final AccountLimits vhostLimits = new AccountLimits(this, Kind.VHOST_LIMITS);
    private final AccountLimits userLimits = new AccountLimits(this, Kind.USER_LIMITS);
    private final Traffic traffic = new Traffic(null);
    private final Confirms ownAnswers = new Confirms(this, SessionListener.NONE);
    private boolean stopping;

    /** The bytes in all open transactions. */
    long uncommittedBytes;

    /** {@code notices} hears of events that an operator should know about, such as an alarm. */
    public Broker(MessageStore store, InstantSource clock, Limits limits, Consumer<String> notices) {
        this.store = store;
        this.timers = new Timers(clock);
        this.scheduler = new Scheduler(timers);
        this.limits = limits;
        this.definitionQuota = new Quota("virtual hosts, queues, exchanges and bindings", limits.definitionBytes());
        this.consumerQuota = new Quota("channels and consumers", limits.consumerBytes());
        this.faults = new Faults(this);
        this.alarm = new Alarm(this, notices);
        Restored restored = store.restore();
        this.catalog = new Catalog(store, restored.definitions());
        new Restorer(this, restored).run();
        if (restored.definitions().isEmpty()) {
            putVirtualHost(DEFAULT_VHOST);
        }
        definitionQuota.enforce();
        consumerQuota.enforce();
    }

    public Users users() {
        return users;
    }

    public GlobalParameters globalParameters() {
        return globalParameters;
    }

    public AccountLimits vhostLimits() {
        return vhostLimits;
    }

    public AccountLimits userLimits() {
        return userLimits;
    }

    public Traffic traffic() {
        return traffic;
    }

    /** As {@link Session#whenDurable}, for work that has no session. {@code failed} hears why the disk failed. */
    public void whenDurable(Runnable action, Consumer<String> failed) {
        faults.whenClockArrives(
                () -> ownAnswers.whenDurable(action, () -> failed.accept(String.valueOf(store.writeProblem()))));
    }

    /** What {@link Limits#memoryBytes()} bounds. */
    public long memoryBytes() {
        // What a data folder brought beyond the quotas must not block publishers for ever.
        return store.memoryBytes()
                + Math.min(definitionQuota.usedBytes() + consumerQuota.usedBytes(), limits.memoryBytes() / 2);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public BodiesInFlight bodiesInFlight() {
        return store.inFlight();
    }

    public Alarm alarm() {
        return alarm;
    }

    public Faults faults() {
        return faults;
    }

    public Limits limits() {
        return limits;
    }

    public Timers timers() {
        return timers;
    }

    public List<VirtualHost> virtualHosts() {
        return List.copyOf(virtualHosts.values());
    }

    public @Nullable VirtualHost findVirtualHost(String name) {
        return virtualHosts.get(name);
    }

    public VirtualHost virtualHost(String name) {
        VirtualHost vhost = virtualHosts.get(name);
        if (vhost == null) {
            throw ReplyCode.NOT_FOUND.because("vhost " + name + " not found");
        }
        return vhost;
    }

    /** Creates the virtual host unless it exists. */
    public VirtualHost putVirtualHost(String name) {
        VirtualHost existing = virtualHosts.get(name);
        return existing != null
                ? existing
                : putVirtualHost(FieldTable.builder().put("name", name).build());
    }

    /** Creates a virtual host, or replaces its settings: {@code name}, and see {@link VirtualHost#settings()}. */
    public VirtualHost putVirtualHost(FieldTable settings) {
        String name = new Fields(settings).text("name");
        long bytes = virtualHosts.containsKey(name) ? 0 : Quota.VIRTUAL_HOST_BYTES;
        if (bytes > 0) {
            definitionQuota.check(bytes, ReplyCode.PRECONDITION_FAILED, () -> "create vhost '" + name + "'");
        }
        catalog.put(Kind.VHOST, "", settings);
        definitionQuota.add(bytes);
        VirtualHost vhost = virtualHosts.computeIfAbsent(name, unused -> new VirtualHost(this, name));
        vhost.configure(settings);
        return vhost;
    }

    public boolean deleteVirtualHost(String name) {
        VirtualHost vhost = virtualHosts.get(name);
        if (vhost == null) {
            return false;
        }
        disconnect(client -> client.vhost() == vhost, "vhost '" + name + "' is deleted");
        runPending();
        vhost.clear();
        users.revokeAllIn(name);
        vhostLimits.put(name, FieldTable.EMPTY);
        virtualHosts.remove(name);
        definitionQuota.remove(Quota.VIRTUAL_HOST_BYTES);
        catalog.remove(Kind.VHOST, "", vhost.settings());
        return true;
    }

    public Collection<Client> clients() {
        return Collections.unmodifiableSet(clients);
    }

    /** Admits a user that {@link Users#authenticate} returned. */
    public Client connect(User user, String vhostName, Transport transport) {
        VirtualHost vhost = virtualHosts.get(vhostName);
        if (vhost == null) {
            throw ReplyCode.NOT_ALLOWED.because("vhost " + vhostName + " not found");
        }
        if (users.permission(user.name(), vhostName) == null) {
            throw ReplyCode.NOT_ALLOWED.because(
                    "access to vhost '" + vhostName + "' refused for user '" + user.name() + "'");
        }
        if (clients.size() >= limits.connections() && !transport.isOneRequest()) {
            throw ReplyCode.NOT_ALLOWED.because(
                    "connection refused: node connection limit (" + limits.connections() + ") is reached");
        }
        if (!transport.isOneRequest()) {
            AccountLimits.checkConnection(this, user, vhost);
        }
        Client client = new Client(this, user, vhost, transport);
        clients.add(client);
        return client;
    }

    public void disconnect(Predicate<Client> which, String reason) {
        clients.stream().filter(which).toList().forEach(client -> client.disconnect(reason));
    }

    /**
     * Does what earlier operations left for later: deliveries to consumers that gained room, dead-lettering. A protocol
     * calls it after answering each request, so that the answer goes out first and the next request sees the effects.
     * What takes long goes on in turns with everything else.
     */
    public void runPending() {
        scheduler.runFollowUps();
    }

    /** Gives waiting work a round, writes the journal and confirms what is safe. Call it before anything is sent. */
    public void endBatch() {
        scheduler.runRound();
        store.flush();
        if (!awaitingDisk.isEmpty()) {
            awaitingDisk.removeIf(Confirms::release);
        }
        alarm.review();
    }

    /** How long the broker can be left alone before its next {@link #endBatch()}; {@code Long.MAX_VALUE} for ever. */
    public long idleMillis() {
        if (!scheduler.isIdle() || store.wantsCompaction()) {
            return 0;
        }
        long deadline = timers.nextDeadlineMillis();
        return deadline == Long.MAX_VALUE ? deadline : Math.max(0, deadline - timers.nowMillis());
    }

    /** Closes every connection and the store. Suspending keeps transient messages, queues and exchanges too. */
    public void stop(boolean suspend) {
        stopping = true;
        faults.jump.arrive();
        try {
            disconnect(client -> true, "broker forced connection closure with reason 'shutdown'");
            runPending();
            if (suspend) {
                virtualHosts.values().forEach(VirtualHost::save);
            }
        } finally {
            store.close(suspend);
        }
    }

    /** A stop is not the clients' doing, so it deletes no auto-delete queue and uses up no delivery limit. */
    boolean isStopping() {
        return stopping;
    }

    void later(Runnable work) {
        scheduler.soon(work);
    }

    void closed(Client client) {
        clients.remove(client);
        alarm.forget(client);
    }
}
