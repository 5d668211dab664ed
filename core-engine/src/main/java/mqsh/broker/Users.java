package mqsh.broker;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mqsh.broker.Catalog.Kind;
import mqsh.model.FieldTable;
import mqsh.model.Permission;
import mqsh.model.User;
import org.jspecify.annotations.Nullable;

/** Who may log in, and what each may do in each virtual host. A change applies to open connections at once. */
public final class Users {
    /** Everyone knows this user's password, so it may log in only from loopback. */
    public static final String GUEST = "guest";

    private final Broker broker;
    private final TopicAccess topics;
    private final Map<String, User> users = new TreeMap<>();
    private final Map<String, Map<String, Access>> accessByVhost = new TreeMap<>();

    Users(Broker broker) {
        this.broker = broker;
        this.topics = new TopicAccess(broker);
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
        broker.catalog.put(Kind.USER, "", user.toTable());
        users.put(user.name(), user);
    }

    /** Also removes its permissions and closes its connections. */
    public boolean delete(String name) {
        User user = users.remove(name);
        if (user == null) {
            return false;
        }
        List.copyOf(accessByVhost.keySet()).forEach(vhost -> revoke(name, vhost));
        topics.revoke(topic -> topic.value().user().equals(name));
        broker.userLimits().put(name, FieldTable.EMPTY);
        broker.catalog.remove(Kind.USER, "", user.toTable());
        broker.disconnect(client -> client.user().name().equals(name), "user '" + name + "' is deleted");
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

    void restore(Permission permission) {
        requireBoth(permission.user(), permission.vhost());
        Access access = new Access(permission);
        broker.catalog.put(Kind.PERMISSION, permission.vhost(), permission.toTable());
        accessByVhost
                .computeIfAbsent(permission.vhost(), unused -> new TreeMap<>())
                .put(permission.user(), access);
        broker.clients().forEach(Client::refreshAccess);
    }

    public boolean revoke(String user, String vhost) {
        Map<String, Access> byUser = accessByVhost.get(vhost);
        Access access = byUser == null ? null : byUser.remove(user);
        if (access != null) {
            broker.catalog.remove(Kind.PERMISSION, vhost, access.permission.toTable());
            broker.clients().forEach(Client::refreshAccess);
        }
        return access != null;
    }

    /** A permission names a user and a virtual host that exist. */
    void requireBoth(String user, String vhost) {
        broker.virtualHost(vhost);
        if (!users.containsKey(user)) {
            throw ReplyCode.NOT_FOUND.because("no user '" + user + "'");
        }
    }

    void revokeAllIn(String vhost) {
        List.copyOf(accessByVhost.getOrDefault(vhost, Map.of()).keySet()).forEach(user -> revoke(user, vhost));
        accessByVhost.remove(vhost);
        topics.revoke(topic -> topic.vhost().equals(vhost));
    }

    Access access(String user, String vhost) {
        Access access = accessByVhost.getOrDefault(vhost, Map.of()).get(user);
        return access == null ? Access.none(user, vhost) : access;
    }
}
