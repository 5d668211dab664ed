package mqsh.broker;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.User;
import mqsh.queue.MessageQueue;
import org.jspecify.annotations.Nullable;

/** A user's connection to one virtual host. It owns sessions and exclusive queues, and they end with it. */
public final class Client {
    /** The pseudo-queue of RabbitMQ's direct reply-to. */
    public static final String DIRECT_REPLY_TO = "amq.rabbitmq.reply-to";

    final Broker broker;
    final Set<MessageQueue> exclusiveQueues = new LinkedHashSet<>();
    final Set<Session> sessions = new LinkedHashSet<>();
    private final User user;
    private final VirtualHost vhost;
    private final Transport transport;
    private final long connectedAtMillis;
    private boolean blocked;
    Access access;

    Client(Broker broker, User user, VirtualHost vhost, Transport transport) {
        this.broker = broker;
        this.user = user;
        this.vhost = vhost;
        this.transport = transport;
        this.connectedAtMillis = broker.timers.wallMillis();
        this.access = broker.users().access(user.name(), vhost.name());
    }

    public User user() {
        return user;
    }

    public VirtualHost vhost() {
        return vhost;
    }

    public Transport transport() {
        return transport;
    }

    public long connectedAtMillis() {
        return connectedAtMillis;
    }

    public Collection<Session> sessions() {
        return Collections.unmodifiableSet(sessions);
    }

    /** Declaring, binding and deleting, within this user's permissions. */
    public Declarations declarations() {
        return new Declarations(this);
    }

    public Session openSession(int number, SessionListener listener) {
        Session session = new Session(this, number, listener);
        sessions.add(session);
        return session;
    }

    /** Ask before each publish. Given a reason, stop reading from the client until {@link Transport#unblocked()}. */
    public @Nullable String blockIfAlarmed() {
        String reason = broker.alarm().reason();
        if (reason != null && !blocked) {
            blocked = true;
            broker.alarm().block(this);
        }
        return reason;
    }

    public boolean isBlocked() {
        return blocked;
    }

    /** The client has gone. What it had not acknowledged is requeued. */
    public void close() {
        List.copyOf(sessions).forEach(Session::close);
        List.copyOf(exclusiveQueues).forEach(vhost.queues()::remove);
        broker.closed(this);
    }

    /** The broker ends the connection. */
    public void disconnect(String reason) {
        close();
        transport.disconnected(ReplyCode.CONNECTION_FORCED.because(reason));
    }

    void unblock() {
        blocked = false;
        transport.unblocked();
    }

    void refreshAccess() {
        access = broker.users().access(user.name(), vhost.name());
    }
}
