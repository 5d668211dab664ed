package mqsh.server.stomp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.ClientSession;
import mqsh.broker.session.SessionListener;
import mqsh.broker.session.Settlement;
import mqsh.broker.vhost.PublishOutcome;
import mqsh.model.FieldTable;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.entity.QueueDefinition;
import mqsh.queue.MessageQueue;
import mqsh.queue.QueueCounts;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Paths;
import mqsh.stomp.QueueReport;

/** Handles the frames of a client that has logged in, with their transactions and receipts. */
final class StompSession {
    private static final int MAX_TRANSACTIONS = 1000;
    private static final int MAX_DEFERRED = 100_000;

    private final Client client;
    private final StompWriter out;
    private final Consumer<String> fail;
    private final ClientSession session;
    private final Subscriptions subscriptions;
    private final SendFrames sending;
    private final Map<String, Transaction> transactions = new HashMap<>();
    private int lastSessionNumber;
    private int deferred;

    /** The session holds the transaction's messages. Its acknowledgements and receipts wait in {@code atCommit}. */
    private record Transaction(ClientSession session, List<Runnable> atCommit) {}

    /** {@code fail} ends the connection with an ERROR. */
    StompSession(Client client, StompWriter out, Prefixes prefixes, String sessionId, Consumer<String> fail) {
        this.client = client;
        this.out = out;
        this.fail = fail;
        this.session = openSession(SessionListener.NONE);
        SpringPaths spring = new SpringPaths(prefixes, client.user().name(), sessionId);
        this.subscriptions = new Subscriptions(client, out, spring, this::openSession, fail);
        this.sending = new SendFrames(client, spring, subscriptions);
    }

    void handle(Frame frame) {
        switch (frame.command()) {
            case SEND -> {
                send(frame);
                return;
            }
            case SUBSCRIBE -> {
                String path = frame.required(Frame.DESTINATION);
                if (path.startsWith(QueueReport.PREFIX)) {
                    String queue = Paths.unescape(path.substring(QueueReport.PREFIX.length()));
                    receipt(frame, QueueReport.HEADER, report(queue).header());
                } else {
                    receipt(frame, "message-count", String.valueOf(subscriptions.subscribe(frame)));
                }
                return;
            }
            case UNSUBSCRIBE -> subscriptions.unsubscribe(frame);
            case ACK -> settle(frame, Settlement.ACKNOWLEDGE);
            case NACK -> settle(frame, frame.flag("requeue", true) ? Settlement.REQUEUE : Settlement.REJECT);
            case BEGIN -> begin(frame.required("transaction"));
            case COMMIT -> {
                Transaction transaction = transaction(frame);
                transaction.session().commit();
                transaction.atCommit().forEach(Runnable::run);
                finish(frame);
            }
            case ABORT -> finish(frame);
            default -> throw new InvalidValueException("unexpected " + frame.command() + " frame");
        }
        receipt(frame);
    }

    /** Sends a receipt, if the frame asks for one, once everything that the connection has done is on disk. */
    void receipt(Frame frame, String... extraHeader) {
        String id = frame.header(Frame.RECEIPT);
        if (id == null) {
            return;
        }
        session.whenDurable(() -> {
            if (session.publisher().refusedLate() > 0) {
                fail.accept("a full queue refused a delayed message");
                return;
            }
            out.send(Command.RECEIPT, receipt -> {
                receipt.header(Frame.RECEIPT_ID, id);
                if (extraHeader.length > 0) {
                    receipt.header(extraHeader[0], extraHeader[1]);
                }
            });
        });
    }

    void whenDurable(Runnable action) {
        session.whenDurable(action);
    }

    private QueueReport report(String name) {
        boolean exists = client.vhost().queues().find(name) != null;
        MessageQueue queue = exists ? client.declarations().inspectQueue(name) : null;
        QueueDefinition definition =
                queue == null ? QueueHeaders.shared(name, Frame.of(Command.SEND)) : queue.definition();
        FieldTable policy = client.vhost().policies().effectiveDefinition(definition);
        if (queue == null) {
            return new QueueReport(false, definition, policy, 0, 0, 0);
        }
        QueueCounts counts = queue.counts();
        return new QueueReport(true, definition, policy, counts.ready(), counts.readyBytes(), counts.consumers());
    }

    private void send(Frame frame) {
        Message message = sending.message(frame);
        if (frame.header("transaction") != null) {
            Transaction transaction = transaction(frame);
            transaction.session().publisher().publish(message, false);
            if (frame.header(Frame.RECEIPT) != null) {
                defer(transaction, () -> receipt(frame));
            }
            return;
        }
        PublishOutcome outcome = session.publisher().publish(message, false);
        switch (outcome) {
            case ROUTED -> receipt(frame);
            // RabbitMQ gives a receipt here too, and its clients rely on that.
            case UNROUTABLE -> receipt(frame, "routed", "false");
            case REFUSED ->
                throw ReplyCode.PRECONDITION_FAILED.because(
                        "a full queue refused the message to '" + frame.header(Frame.DESTINATION) + "'");
        }
    }

    private void settle(Frame frame, Settlement settlement) {
        Runnable action = subscriptions.settlement(frame, settlement);
        if (frame.header("transaction") == null) {
            action.run();
        } else {
            defer(transaction(frame), action);
        }
    }

    private void begin(String name) {
        if (transactions.containsKey(name)) {
            throw new InvalidValueException("the transaction '" + name + "' has already begun");
        }
        if (transactions.size() == MAX_TRANSACTIONS) {
            throw new InvalidValueException("a connection may have at most " + MAX_TRANSACTIONS + " open transactions");
        }
        ClientSession held = openSession(SessionListener.NONE);
        held.selectTransactions();
        transactions.put(name, new Transaction(held, new ArrayList<>()));
    }

    private void defer(Transaction transaction, Runnable action) {
        if (++deferred > MAX_DEFERRED) {
            throw new InvalidValueException("open transactions may hold at most " + MAX_DEFERRED
                    + " acknowledgements and receipts: commit more often");
        }
        transaction.atCommit().add(action);
    }

    private void finish(Frame frame) {
        Transaction transaction = transaction(frame);
        transactions.remove(frame.required("transaction"));
        deferred -= transaction.atCommit().size();
        transaction.session().close();
    }

    private Transaction transaction(Frame frame) {
        Transaction transaction = transactions.get(frame.required("transaction"));
        if (transaction == null) {
            throw new InvalidValueException("no transaction '" + frame.header("transaction") + "' has begun");
        }
        return transaction;
    }

    private ClientSession openSession(SessionListener listener) {
        return client.openSession(++lastSessionNumber, listener);
    }
}
