package mqsh.server;

import io.netty.handler.ssl.SslContext;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import mqsh.broker.BrokerNode;
import mqsh.broker.DefinitionsImport;
import mqsh.broker.access.Users;
import mqsh.broker.service.BrokerLimits;
import mqsh.model.Definitions;
import mqsh.model.PublicApi;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import mqsh.server.http.HttpSettings;
import mqsh.server.http.Origin;
import mqsh.server.net.BrokerLoop;
import mqsh.server.page.BodyReader;
import mqsh.server.stomp.Prefixes;
import mqsh.store.MessageStore;
import mqsh.store.StoreException;
import mqsh.store.StoreOptions;
import org.jspecify.annotations.Nullable;

/** By default: AMQP, STOMP and HTTP on free loopback ports, the login guest/guest, and nothing kept on disk. */
@PublicApi
public final class BrokerBuilder {
    private final Map<Protocol, Integer> ports =
            new EnumMap<>(Map.of(Protocol.AMQP, 0, Protocol.STOMP, 0, Protocol.HTTP, 0));
    private final Set<Origin> allowedOrigins = new HashSet<>();
    private final List<Definitions> seeds = new ArrayList<>();
    private String host = "127.0.0.1";
    private String user = Users.GUEST;
    private String password = Users.GUEST;
    private boolean loginGiven;
    private @Nullable StoreOptions storage;
    private @Nullable ListenerTls tls;
    private @Nullable Prefixes prefixes;
    private @Nullable BodyReader bodyReader;
    private InstantSource clock = InstantSource.system();
    private BrokerLimits limits = BrokerLimits.forThisHeap();
    private Consumer<String> notices = notice -> System.err.println("mqsh: " + notice);
    private Consumer<BrokerNode> setUp = broker -> {};

    BrokerBuilder() {}

    /** Any address but a loopback one needs a user other than guest. */
    public BrokerBuilder host(String address) {
        host = address;
        return this;
    }

    /** Port 0 is a free one. */
    public BrokerBuilder listen(Protocol protocol, int port) {
        ports.put(protocol, port);
        return this;
    }

    /** In place of Spring's usual {@code /app}, {@code /user} and {@code /topic}. */
    @PublicApi.Excluded
    public BrokerBuilder stompPrefixes(Prefixes chosen) {
        prefixes = chosen;
        return this;
    }

    /** Decodes the bodies that the web page shows. Without one, the page unpacks gzip and shows UTF-8 text or hex. */
    @PublicApi.Excluded
    public BrokerBuilder bodyReader(BodyReader reader) {
        bodyReader = reader;
        return this;
    }

    public BrokerBuilder tls(ListenerTls files) {
        tls = files;
        return this;
    }

    /** An administrator of every virtual host. A new broker that has one gets no guest. */
    public BrokerBuilder user(String name, String secret) {
        user = name;
        password = secret;
        loginGiven = true;
        return this;
    }

    public BrokerBuilder dataDirectory(Path folder) {
        return storage(StoreOptions.in(folder));
    }

    @PublicApi.Excluded
    public BrokerBuilder storage(StoreOptions options) {
        storage = options;
        return this;
    }

    /** After moving the clock, call {@link EmbeddedBroker#counts} or use any client, so that the broker reads it. */
    public BrokerBuilder clock(InstantSource source) {
        clock = source;
        return this;
    }

    public BrokerBuilder limits(BrokerLimits changed) {
        limits = changed;
        return this;
    }

    /**
     * Receives notices of alarms, journal repairs and internal errors, on any thread. By default they go to standard
     * error.
     */
    public BrokerBuilder notices(Consumer<String> listener) {
        notices = listener;
        return this;
    }

    /**
     * Lets pages from this origin, such as {@code http://localhost:3000}, use the HTTP ports, and lets clients reach
     * those ports under its host name. Throws {@link mqsh.model.InvalidValueException} if it is not an origin.
     */
    public BrokerBuilder allowOrigin(String origin) {
        allowedOrigins.add(Origin.parse(origin));
        return this;
    }

    /**
     * Creates what the document defines. Each entry that is left out is reported to {@link #notices}, with the reason.
     */
    public BrokerBuilder definitions(Definitions document) {
        seeds.add(document.withDefaultVhost(BrokerNode.DEFAULT_VHOST));
        return this;
    }

    /** Adds work that runs on the broker's thread before any client can connect. */
    @PublicApi.Excluded
    public BrokerBuilder setUp(Consumer<BrokerNode> work) {
        setUp = setUp.andThen(work);
        return this;
    }

    /** Returns when every port is listening. Throws {@link StartException}, or whatever the set-up threw. */
    public EmbeddedBroker start() {
        InetAddress address = resolveHost();
        SslContext secure = ports.keySet().stream().anyMatch(Protocol::isSecure) ? loadTls() : null;
        BrokerLoop loop = new BrokerLoop(notices);
        try {
            MessageStore store =
                    storage == null ? MessageStore.inMemory() : MessageStore.open(storage, loop::wake, notices);
            loop.adopt(new BrokerNode(store, clock, limits, notices));
            loop.call(broker -> prepare(broker, address));
            Listeners listeners = new Listeners(
                    loop,
                    new HttpSettings(
                            host,
                            allowedOrigins,
                            tls == null || secure == null ? List.of() : tls.certificates(),
                            notices),
                    prefixes,
                    bodyReader);
            ports.forEach(
                    (protocol, port) -> listeners.listen(protocol, address, port, protocol.isSecure() ? secure : null));
            return new EmbeddedBroker(loop, listeners, address, user, password);
        } catch (RuntimeException e) {
            // Suspend rather than stop, so that a port in use does not lose the transient messages that were just
            // restored.
            loop.stop(true);
            throw e instanceof StoreException ? new StartException(String.valueOf(e.getMessage()), e) : e;
        }
    }

    private BrokerNode prepare(BrokerNode broker, InetAddress address) {
        Users users = broker.users();
        boolean ownLogin = loginGiven || users.all().isEmpty();
        if (ownLogin) {
            users.put(User.administrator(user, password));
        }
        seeds.forEach(
                seed -> DefinitionsImport.seed(broker, seed, user, password).forEach(notices));
        setUp.accept(broker);
        if (ownLogin) {
            broker.virtualHosts().stream()
                    .filter(vhost -> users.permission(user, vhost.name()) == null)
                    .forEach(vhost -> users.permit(Permission.full(user, vhost.name())));
        }
        if (!address.isLoopbackAddress()
                && users.all().stream().allMatch(known -> known.name().equals(Users.GUEST))) {
            throw new StartException(
                    "listening on " + host + " needs a user with a password, because guest works only from loopback",
                    null);
        }
        return broker;
    }

    private InetAddress resolveHost() {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new StartException("cannot listen on '" + host + "': no such host", e);
        }
    }

    private SslContext loadTls() {
        if (tls == null) {
            throw new StartException("a TLS port needs a certificate and its key", null);
        }
        return tls.load();
    }
}
