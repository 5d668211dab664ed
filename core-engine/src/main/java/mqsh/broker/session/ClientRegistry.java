package mqsh.broker.session;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mqsh.broker.access.Users;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.SharedServices;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.account.User;
import org.jspecify.annotations.Nullable;

/** The clients that are connected, and what their sessions share. */
public final class ClientRegistry {
    final SharedServices services;
    final Users users;
    final Faults faults;
    final Set<PendingAnswers> awaitingDisk = new LinkedHashSet<>();
    private final Set<Client> clients = new LinkedHashSet<>();

    /** By virtual host and {@link Transport#clientId}. */
    private final Map<List<String>, Client> byClientId = new HashMap<>();

    /** The bytes in all open transactions. */
    long uncommittedBytes;

    /**
     * While the broker stops, closing a client deletes no auto-delete queue and does not count toward a delivery limit.
     */
    boolean stopping;

    public ClientRegistry(SharedServices services, Users users) {
        this.services = services;
        this.users = users;
        this.faults = new Faults(this, services);
    }

    public Collection<Client> all() {
        return Collections.unmodifiableSet(clients);
    }

    public @Nullable Client find(String vhost, String clientId) {
        return byClientId.get(List.of(vhost, clientId));
    }

    public Faults faults() {
        return faults;
    }

    public Client connect(User user, VirtualHost vhost, Transport transport) {
        String refusal = "access to vhost '" + vhost.name() + "' refused for user '" + user.name() + "'";
        if (users.permission(user.name(), vhost.name()) == null) {
            throw ReplyCode.NOT_ALLOWED.because(refusal);
        }
        if (!transport.isOneRequest()) {
            if (clients.size() >= services.limits.connections()) {
                throw ReplyCode.NOT_ALLOWED.because(
                        "connection refused: node connection limit (" + services.limits.connections() + ") is reached");
            }
            services.vhostLimits.checkConnections(
                    vhost.name(),
                    () -> clients.stream()
                            .filter(client -> client.vhost() == vhost)
                            .count(),
                    refusal + ":");
            services.userLimits.checkConnections(
                    user.name(), () -> of(user).count(), "connection refused for user '" + user.name() + "': user");
        }
        Client client = new Client(this, user, vhost, transport);
        clients.add(client);
        if (transport.clientId() != null) {
            byClientId.put(List.of(vhost.name(), transport.clientId()), client);
        }
        return client;
    }

    public void disconnect(Predicate<Client> which, String reason) {
        clients.stream().filter(which).toList().forEach(client -> client.disconnect(reason));
    }

    public void refreshAccess() {
        clients.forEach(Client::refreshAccess);
    }

    /** Sends the confirms and other answers whose part of the journal is now on disk. */
    public void releaseAnswers() {
        if (!awaitingDisk.isEmpty()) {
            awaitingDisk.removeIf(PendingAnswers::release);
        }
    }

    public void stop() {
        stopping = true;
        faults.jump.arrive();
        disconnect(client -> true, "broker forced connection closure with reason 'shutdown'");
    }

    void checkChannels(User user) {
        services.userLimits.checkChannels(
                user.name(),
                () -> of(user).mapToLong(client -> client.channels().size()).sum());
    }

    void closed(Client client) {
        clients.remove(client);
        String clientId = client.transport().clientId();
        if (clientId != null) {
            byClientId.remove(List.of(client.vhost().name(), clientId), client);
        }
    }

    private Stream<Client> of(User user) {
        return clients.stream().filter(client -> client.user().name().equals(user.name()));
    }
}
