package mqsh.broker.access;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.SharedServices;
import mqsh.model.FieldTable;
import mqsh.model.account.Permission;
import mqsh.model.account.User;
import org.jspecify.annotations.Nullable;

/** Who may log in, and what each may do in each virtual host. A change applies to open connections at once. */
public final class Users {
    /** Everyone knows this user's password, so it may log in only from loopback. */
    public static final String GUEST = "guest";

    /** How the rest of the broker is told of changes to users and permissions. */
    public interface Listener {
        /** Throws if there is no virtual host of that name. */
        void requireVirtualHost(String name);

        void permissionsChanged();

        void deleted(String user);
    }

    private final SharedServices services;
    private final Listener listener;
    private final TopicAccess topics;
    private final Map<String, User> users = new TreeMap<>();
    private final Map<String, Map<String, Access>> accessByVhost = new TreeMap<>();

    public Users(SharedServices services, Listener listener) {
        this.services = services;
        this.listener = listener;
        this.topics = new TopicAccess(this, services.catalog);
    }

    public TopicAccess topics() {
        return topics;
    }

    public List<User> all() {
        return List.copyOf(users.values());
    }

    public @Nullable User find(String name) {
        return users.get(name);
    }

    /** The user, or null if the login is refused. */
    public @Nullable User authenticate(String name, String password, boolean fromLoopback) {
        User user = identify(name, fromLoopback);
        return user != null && user.password().matches(password) ? user : null;
    }

    /** For a client that has proved its name in another way, such as with a certificate. */
    public @Nullable User identify(String name, boolean fromLoopback) {
        return fromLoopback || !name.equals(GUEST) ? users.get(name) : null;
    }

    public void put(User user) {
        services.catalog.put(Kind.USER, "", user.toTable());
        users.put(user.name(), user);
    }

    /** Also removes its permissions and closes its connections. */
    public boolean delete(String name) {
        User user = users.remove(name);
        if (user == null) {
            return false;
        }
        List.copyOf(accessByVhost.keySet()).forEach(vhost -> revoke(name, vhost));
        topics.revoke(topics.of(name));
        services.userLimits.put(name, FieldTable.EMPTY);
        services.catalog.remove(Kind.USER, "", user.toTable());
        listener.deleted(name);
        return true;
    }

    public List<Permission> permissions() {
        return accessByVhost.values().stream()
                .flatMap(byUser -> byUser.values().stream())
                .map(access -> access.permission)
                .toList();
    }

    public @Nullable Permission permission(String user, String vhost) {
        Access access = accessByVhost.getOrDefault(vhost, Map.of()).get(user);
        return access == null ? null : access.permission;
    }

    public void permit(Permission permission) {
        Access.requireReadable(permission.configure(), permission.write(), permission.read());
        restore(permission);
    }

    public void restore(Permission permission) {
        requireBoth(permission.user(), permission.vhost());
        Access access = new Access(permission);
        services.catalog.put(Kind.PERMISSION, permission.vhost(), permission.toTable());
        accessByVhost
                .computeIfAbsent(permission.vhost(), unused -> new TreeMap<>())
                .put(permission.user(), access);
        listener.permissionsChanged();
    }

    public boolean revoke(String user, String vhost) {
        Map<String, Access> byUser = accessByVhost.get(vhost);
        Access access = byUser == null ? null : byUser.remove(user);
        if (access != null) {
            services.catalog.remove(Kind.PERMISSION, vhost, access.permission.toTable());
            listener.permissionsChanged();
        }
        return access != null;
    }

    /** Throws unless both the user and the virtual host exist. */
    void requireBoth(String user, String vhost) {
        listener.requireVirtualHost(vhost);
        if (!users.containsKey(user)) {
            throw ReplyCode.NOT_FOUND.because("no user '" + user + "'");
        }
    }

    public void revokeAllIn(String vhost) {
        List.copyOf(accessByVhost.getOrDefault(vhost, Map.of()).keySet()).forEach(user -> revoke(user, vhost));
        accessByVhost.remove(vhost);
        topics.revoke(topics.all().stream()
                .filter(topic -> topic.vhost().equals(vhost))
                .toList());
    }

    public Access access(String user, String vhost) {
        Access access = accessByVhost.getOrDefault(vhost, Map.of()).get(user);
        return access == null ? Access.none(user, vhost) : access;
    }
}
