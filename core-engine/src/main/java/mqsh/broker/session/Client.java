package mqsh.broker.session;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mqsh.broker.access.Access;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.Quota;
import mqsh.broker.service.SharedServices;
import mqsh.broker.vhost.QueueOwner;
import mqsh.broker.vhost.Queues;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.account.User;
import mqsh.queue.MessageQueue;
import mqsh.schedule.LongWork;
import mqsh.schedule.Steps;
import org.jspecify.annotations.Nullable;

/** A user's connection to one virtual host. It owns sessions and exclusive queues, and they end with it. */
public final class Client implements QueueOwner {
    /** The pseudo-queue of RabbitMQ's direct reply-to. */
    public static final String DIRECT_REPLY_TO = Queues.DIRECT_REPLY_TO;

    final ClientRegistry registry;
    final SharedServices services;
    private final Runnable unblock = this::unblock;
    private final Set<MessageQueue> exclusiveQueues = new LinkedHashSet<>();
    final Set<ClientSession> sessions = new LinkedHashSet<>();
    /** The consumers that wait for room in this client's socket. */
    final ConsumerTurns awaitingSocket;

    private final PendingAnswers declarationAnswers;
    private final User user;
    private final VirtualHost vhost;
    private final Transport transport;
    private final long connectedAtMillis;
    private boolean blocked;
    private boolean awaitingDisk;
    private boolean closed;

    /**
     * The {@link LongWork#mark} from before the last purge, whose answer waits until its messages have left the
     * journal.
     */
    long purgeMark = Long.MAX_VALUE;

    /** The sync point at which the last durable declaration or deletion is on disk. */
    long declarationSyncPoint;

    Access access;

    Client(ClientRegistry registry, User user, VirtualHost vhost, Transport transport) {
        this.registry = registry;
        this.services = registry.services;
        this.awaitingSocket = new ConsumerTurns(
                services.scheduler, waiting -> waiting.session().listener.hasRoom());
        this.declarationAnswers = new PendingAnswers(registry, SessionListener.NONE);
        this.user = user;
        this.vhost = vhost;
        this.transport = transport;
        this.connectedAtMillis = services.timers.wallMillis();
        this.access = registry.users.access(user.name(), vhost.name());
    }

    public User user() {
        return user;
    }

    public VirtualHost vhost() {
        return vhost;
    }

    @Override
    public Set<MessageQueue> exclusiveQueues() {
        return exclusiveQueues;
    }

    public void checkTopic(Access.Right right, String exchange, String routingKey) {
        registry.users.topics().check(user.name(), transport.clientId(), vhost, right, exchange, routingKey);
    }

    public Transport transport() {
        return transport;
    }

    public long connectedAtMillis() {
        return connectedAtMillis;
    }

    public Collection<ClientSession> sessions() {
        return Collections.unmodifiableSet(sessions);
    }

    /** The sessions that are listed and limited as channels. */
    public Collection<ClientSession> channels() {
        return transport.hasChannels() ? sessions() : List.of();
    }

    /** Declaring, binding and deleting, within this user's permissions. */
    public Declarations declarations() {
        return new Declarations(this);
    }

    public ClientSession openSession(int number, SessionListener listener) {
        if (!transport.isOneRequest() && transport.hasChannels()) {
            registry.checkChannels(user);
        }
        // The first session is exempt from the quota, so that a client that can connect can also delete things.
        if (!sessions.isEmpty()) {
            services.consumerQuota.check(Quota.CHANNEL_BYTES, ReplyCode.NOT_ALLOWED, () -> "open channel " + number);
        }
        services.consumerQuota.add(Quota.CHANNEL_BYTES);
        ClientSession session = new ClientSession(this, number, listener);
        sessions.add(session);
        return session;
    }

    /**
     * Call before each publish. If it returns a reason, stop reading from the client until
     * {@link Transport#unblocked()}.
     */
    public @Nullable String blockIfAlarmed() {
        String reason = services.alarm.reason();
        if (reason != null && !blocked) {
            blocked = true;
            services.alarm.block(unblock);
        }
        return reason;
    }

    public boolean isBlocked() {
        return blocked;
    }

    /**
     * Runs the answer to a declaration once its durable changes are on disk. Read no further request while
     * {@link #isAwaitingDisk}.
     */
    public void whenDeclared(Runnable answer) {
        LongWork work = services.scheduler.longWork();
        long mark = purgeMark;
        purgeMark = Long.MAX_VALUE;
        if (work.isAnyLeftSince(mark)) {
            awaitingDisk = true;
            work.afterAllSince(mark, () -> {
                if (!closed) {
                    answerLate(answer);
                }
            });
            return;
        }
        long syncPoint = declarationSyncPoint;
        declarationSyncPoint = 0;
        if (syncPoint <= services.store.synced()) {
            answer.run();
            return;
        }
        awaitingDisk = true;
        declarationAnswers.whenSynced(
                syncPoint,
                () -> answerLate(answer),
                () -> disconnect(ReplyCode.RESOURCE_ERROR.because(String.valueOf(services.store.writeProblem()))));
    }

    private void answerLate(Runnable answer) {
        awaitingDisk = false;
        answer.run();
        transport.declared();
    }

    public boolean isAwaitingDisk() {
        return awaitingDisk;
    }

    /** The client can take more deliveries. */
    public void resume() {
        awaitingSocket.serveSoon();
    }

    /** The client has gone. What it had not acknowledged is requeued. */
    public void close() {
        declarationAnswers.abandon();
        closed = true;
        Steps steps = new Steps();
        List.copyOf(sessions).forEach(session -> steps.then(session.closing()));
        services.scheduler.longWork().begin(steps.each(() -> List.copyOf(exclusiveQueues), vhost.queues()::remove));
        registry.closed(this);
        services.alarm.forget(unblock);
    }

    /** The broker ends the connection. */
    public void disconnect(String reason) {
        disconnect(ReplyCode.CONNECTION_FORCED.because(reason));
    }

    void disconnect(BrokerException why) {
        close();
        transport.disconnected(why);
    }

    private void unblock() {
        blocked = false;
        transport.unblocked();
    }

    void refreshAccess() {
        access = registry.users.access(user.name(), vhost.name());
    }
}
