package mqsh.broker.session;

import mqsh.broker.error.ReplyCode;
import mqsh.broker.service.Quota;
import mqsh.broker.service.SharedServices;
import mqsh.broker.service.Traffic;
import mqsh.broker.vhost.VirtualHost;
import mqsh.schedule.Steps;
import org.jspecify.annotations.Nullable;

/** What AMQP 0-9-1 calls a channel: a publishing side, a consuming side, and perhaps a transaction over both. */
public final class ClientSession {
    final ClientRegistry registry;
    final SharedServices services;
    final FirehoseTracer firehose;
    final VirtualHost vhost;
    final SessionListener listener;
    final PendingAnswers confirms;
    final DirectReplies directReplies = new DirectReplies(this);
    private final Client client;
    private final int number;
    private final Traffic traffic;
    private final SessionPublisher publisher;
    private final SessionConsumers consumers;

    @Nullable
    Transaction transaction;

    ClientSession(Client client, int number, SessionListener listener) {
        this.client = client;
        this.registry = client.registry;
        this.services = client.services;
        this.firehose = new FirehoseTracer(client.vhost());
        this.vhost = client.vhost();
        this.number = number;
        this.traffic = new Traffic(vhost.traffic());
        this.listener = listener;
        this.confirms = new PendingAnswers(registry, listener);
        this.publisher = new SessionPublisher(this);
        this.consumers = new SessionConsumers(this);
    }

    public Client client() {
        return client;
    }

    public int number() {
        return number;
    }

    public Traffic traffic() {
        return traffic;
    }

    public SessionPublisher publisher() {
        return publisher;
    }

    public SessionConsumers consumers() {
        return consumers;
    }

    public void selectConfirms() {
        if (transaction != null) {
            throw ReplyCode.PRECONDITION_FAILED.because("cannot switch from tx to confirm mode");
        }
        publisher.releaseHeld();
        confirms.turnOn();
    }

    public boolean isConfirming() {
        return confirms.isOn();
    }

    public long unconfirmed() {
        return confirms.unconfirmed();
    }

    /**
     * Runs the action at the end of a batch, once all that this session has done is on disk, and in order with its
     * confirms. If the disk fails, the client is disconnected instead.
     */
    public void whenDurable(Runnable action) {
        publisher.afterHeld(() ->
                confirms.whenDurable(action, () -> client.disconnect(String.valueOf(services.store.writeProblem()))));
    }

    public void selectTransactions() {
        if (confirms.isOn()) {
            throw ReplyCode.PRECONDITION_FAILED.because("cannot switch from confirm to tx mode");
        }
        if (transaction == null) {
            publisher.releaseHeld();
            transaction = new Transaction(this);
        }
    }

    public boolean isTransactional() {
        return transaction != null;
    }

    /** Answer the client through {@link #whenDurable}. */
    public void commit() {
        openTransaction().commit();
    }

    public void rollback() {
        openTransaction().rollback();
    }

    /** Requeues what was not acknowledged, and forgets an open transaction. */
    public void close() {
        services.scheduler.longWork().begin(closing());
    }

    /** Ends the session at once, and returns the steps that cancel its consumers and requeue its messages. */
    Steps closing() {
        if (!client.sessions.remove(this)) {
            return new Steps();
        }
        services.consumerQuota.remove(Quota.CHANNEL_BYTES);
        publisher.releaseHeld();
        if (transaction != null) {
            transaction.rollback();
        }
        confirms.abandon();
        return consumers.close();
    }

    private Transaction openTransaction() {
        if (transaction == null) {
            throw ReplyCode.PRECONDITION_FAILED.because("channel is not transactional");
        }
        return transaction;
    }
}
