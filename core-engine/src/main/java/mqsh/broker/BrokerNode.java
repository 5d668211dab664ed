package mqsh.broker;

import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.broker.access.Users;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.AccountLimits;
import mqsh.broker.service.Alarm;
import mqsh.broker.service.BrokerLimits;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.GeneratedNames;
import mqsh.broker.service.Quota;
import mqsh.broker.service.SharedServices;
import mqsh.broker.service.Traffic;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientRegistry;
import mqsh.broker.session.Faults;
import mqsh.broker.session.PendingAnswers;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Transport;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.DefinitionFields;
import mqsh.model.FieldTable;
import mqsh.model.Message;
import mqsh.model.account.User;
import mqsh.schedule.Deadlines;
import mqsh.schedule.Scheduler;
import mqsh.schedule.Steps;
import mqsh.store.BodiesInFlight;
import mqsh.store.MessageStore;
import mqsh.store.RestoredState;
import org.jspecify.annotations.Nullable;

/**
 * The whole state of a broker. Operations take effect at once, and {@link #endBatch()} then delivers, writes the
 * journal and confirms.
 */
public final class BrokerNode {
    /** The release whose behaviour is followed, as told to clients that choose features by version. */
    public static final String RABBITMQ_VERSION = "4.3.0";

    public static final String NODE_NAME = GeneratedNames.NODE;
    public static final String DEFAULT_VHOST = "/";

    final SharedServices services;
    private final MessageStore store;
    private final Users users;
    private final ClientRegistry clients;
    private final GlobalParameters globalParameters;
    private final PendingAnswers ownAnswers;
    private final Map<String, VirtualHost> virtualHosts = new TreeMap<>();
    private final Map<String, Steps> beingCleared = new HashMap<>();

    private final class UserListener implements Users.Listener {
        @Override
        public void requireVirtualHost(String name) {
            virtualHost(name);
        }

        @Override
        public void permissionsChanged() {
            clients.refreshAccess();
        }

        @Override
        public void deleted(String user) {
            disconnect(client -> client.user().name().equals(user), "user '" + user + "' is deleted");
        }
    }

    /** {@code notices} receives events that an operator should know about, such as an alarm. */
    public BrokerNode(MessageStore store, InstantSource clock, BrokerLimits limits, Consumer<String> notices) {
        RestoredState restored = store.restore();
        this.store = store;
        this.services = new SharedServices(store, restored, clock, limits, notices);
        this.users = new Users(services, new UserListener());
        this.clients = new ClientRegistry(services, users);
        this.globalParameters = new GlobalParameters(services.catalog);
        this.ownAnswers = new PendingAnswers(clients, SessionListener.NONE);
        new Restorer(this, restored).run();
        if (restored.definitions().isEmpty()) {
            putVirtualHost(DEFAULT_VHOST);
        }
        services.definitionQuota.enforce();
        services.consumerQuota.enforce();
    }

    public Users users() {
        return users;
    }

    public GlobalParameters globalParameters() {
        return globalParameters;
    }

    public AccountLimits vhostLimits() {
        return services.vhostLimits;
    }

    public AccountLimits userLimits() {
        return services.userLimits;
    }

    public Traffic traffic() {
        return services.traffic;
    }

    /**
     * As {@link mqsh.broker.session.ClientSession#whenDurable}, for work that has no session. {@code failed} receives
     * the reason if the journal cannot be written.
     */
    public void whenDurable(Runnable action, Consumer<String> failed) {
        faults().whenClockArrives(() ->
                ownAnswers.whenDurable(action, () -> failed.accept(String.valueOf(store.writeProblem()))));
    }

    /** The memory that counts toward {@link BrokerLimits#memoryBytes()}. */
    public long memoryBytes() {
        return services.alarm.memoryBytes();
    }

    public Scheduler scheduler() {
        return services.scheduler;
    }

    public BodiesInFlight bodiesInFlight() {
        return store.inFlight();
    }

    public Alarm alarm() {
        return services.alarm;
    }

    public Faults faults() {
        return clients.faults();
    }

    public BrokerLimits limits() {
        return services.limits;
    }

    public Deadlines timers() {
        return services.timers;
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
        String name = new DefinitionFields(settings).text("name");
        long bytes = virtualHosts.containsKey(name) ? 0 : Quota.VIRTUAL_HOST_BYTES;
        if (bytes > 0) {
            services.definitionQuota.check(bytes, ReplyCode.PRECONDITION_FAILED, () -> "create vhost '" + name + "'");
        }
        // The journal files a virtual host's contents under its name, so a deleted one of that name must be emptied
        // first.
        beingCleared.getOrDefault(name, new Steps()).finish();
        services.catalog.put(Kind.VHOST, "", settings);
        services.definitionQuota.add(bytes);
        VirtualHost vhost = virtualHosts.computeIfAbsent(name, unused -> new VirtualHost(services, name));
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
        users.revokeAllIn(name);
        services.vhostLimits.put(name, FieldTable.EMPTY);
        virtualHosts.remove(name);
        services.definitionQuota.remove(Quota.VIRTUAL_HOST_BYTES);
        services.catalog.remove(Kind.VHOST, "", vhost.settings());
        // If the broker crashes before the contents are cleared, the next start drops the rest.
        Steps clearing = vhost.clearing().once(() -> beingCleared.remove(name));
        beingCleared.put(name, clearing);
        services.scheduler.longWork().begin(clearing);
        return true;
    }

    public Collection<Client> clients() {
        return clients.all();
    }

    /** The client with this {@link Transport#clientId}, or null. */
    public @Nullable Client findClient(String vhost, String clientId) {
        return clients.find(vhost, clientId);
    }

    /** Admits a user that {@link Users#authenticate} returned. */
    public Client connect(User user, String vhostName, Transport transport) {
        VirtualHost vhost = virtualHosts.get(vhostName);
        if (vhost == null) {
            throw ReplyCode.NOT_ALLOWED.because("vhost " + vhostName + " not found");
        }
        return clients.connect(user, vhost, transport);
    }

    /** Publishes for a test, without a client. Of the faults, only {@code DUPLICATE} applies. */
    public PublishOutcome inject(String vhost, Message message) {
        return faults().inject(virtualHost(vhost), message);
    }

    public void disconnect(Predicate<Client> which, String reason) {
        clients.disconnect(which, reason);
    }

    /**
     * Does the work that earlier operations deferred, such as deliveries and dead-lettering. A protocol calls it after
     * answering each request, so that the answer goes out first and the next request sees the effects. Work that takes
     * long continues in later turns of the scheduler.
     */
    public void runPending() {
        services.scheduler.runFollowUps();
    }

    /**
     * Runs one round of the scheduler, writes the journal, and confirms what is on disk. Call it before anything is
     * sent.
     */
    public void endBatch() {
        services.scheduler.runRound();
        store.flush();
        clients.releaseAnswers();
        services.alarm.review();
    }

    /** How long the broker can be left alone before its next {@link #endBatch()}; {@code Long.MAX_VALUE} for ever. */
    public long idleMillis() {
        if (!services.scheduler.isIdle() || store.wantsCompaction()) {
            return 0;
        }
        long deadline = services.timers.nextDeadlineMillis();
        return deadline == Long.MAX_VALUE ? deadline : Math.max(0, deadline - services.timers.nowMillis());
    }

    /** Closes every connection and the store. Suspending keeps transient messages, queues and exchanges too. */
    public void stop(boolean suspend) {
        try {
            clients.stop();
            services.scheduler.longWork().finishAll();
            runPending();
            if (suspend) {
                virtualHosts.values().forEach(VirtualHost::save);
            }
        } finally {
            store.close(suspend);
        }
    }
}
