package mqsh.cli.command.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.routing.ExchangeType;

/**
 * The temporary queues and exchange of a migration. The backlog queue holds the messages that were waiting, and the
 * arrivals queue those published meanwhile, so their order is kept. The exchange carries messages between queues with
 * their own routing keys, and its arguments record the migration.
 *
 * @param wanted the queue as it is to be
 * @param arguments those of both holding queues
 */
record HoldingQueues(QueueDefinition wanted, FieldTable arguments) {
    private static final String WANTED = "x-mqsh-wanted";
    private static final String HOLDING = "x-mqsh-holding";

    /** Leaves room for any suffix within AMQP's 255 bytes. */
    private static final int LONGEST_STEM_BYTES = 230;

    /** Each name begins with the queue's, so that permissions which match by prefix cover it. */
    static String named(String queue, String part) {
        byte[] bytes = queue.getBytes(UTF_8);
        String stem = bytes.length <= LONGEST_STEM_BYTES
                ? queue
                : queue.substring(0, queue.offsetByCodePoints(0, 40)) + "." + UUID.nameUUIDFromBytes(bytes);
        return stem + ".mqsh-" + part;
    }

    static String exchangeName(String queue) {
        return named(queue, "migrate");
    }

    static String backlogName(String queue) {
        return named(queue, "backlog");
    }

    static String arrivalsName(String queue) {
        return named(queue, "arrivals");
    }

    /** Reads the migration from the exchange's arguments. Refuses an exchange that mqsh did not create. */
    static HoldingQueues recordedIn(ExchangeDefinition exchange) {
        FieldTable wanted = exchange.arguments().table(WANTED);
        if (wanted.isEmpty()) {
            throw new RefusedException(
                    "mqsh needs the name of exchange '" + exchange.name() + "', which it did not create");
        }
        return new HoldingQueues(
                QueueDefinition.fromTable(wanted), exchange.arguments().table(HOLDING));
    }

    ExchangeDefinition exchange() {
        FieldTable job = FieldTable.builder()
                .put(WANTED, wanted.toTable())
                .put(HOLDING, arguments)
                .build();
        return new ExchangeDefinition(
                exchangeName(wanted.name()), ExchangeType.FANOUT.label(), true, false, false, job);
    }

    QueueDefinition backlog() {
        return QueueDefinition.durable(backlogName(wanted.name()), arguments);
    }

    QueueDefinition arrivals() {
        return QueueDefinition.durable(arrivalsName(wanted.name()), arguments);
    }

    /** Compared as JSON, which is all that the management API shows. */
    static boolean areSame(QueueDefinition a, QueueDefinition b) {
        return Json.table(Json.tree(a.toTable()))
                .canonical()
                .equals(Json.table(Json.tree(b.toTable())).canonical());
    }
}
