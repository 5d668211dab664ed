package mqsh.cli.driver.jms.ibm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.jms.QueueRows;
import mqsh.cli.driver.jms.connection.ConnectionPool;
import mqsh.cli.driver.jms.connection.Connector;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;

/** The local queues. IBM MQ counts uncommitted messages in with the rest. */
final class IbmQueues implements QueueAdmin {
    private final Connector connector;
    private final ConnectionPool pool;

    IbmQueues(Connector connector, ConnectionPool pool) {
        this.connector = connector;
        this.pool = pool;
    }

    @Override
    public List<JsonNode> list() {
        return matching("*").stream()
                .filter(row -> !row.path("name").asText().matches("(SYSTEM|AMQ)\\..*"))
                .toList();
    }

    private List<JsonNode> matching(String pattern) {
        return pool.use(lease -> new CommandServer(lease).localQueues(pattern)).stream()
                .map(IbmQueues::row)
                .toList();
    }

    static JsonNode row(Pcf queue) {
        ObjectNode row = QueueRows.of(
                String.valueOf(queue.parameters().get(Pcf.CA_Q_NAME)),
                queue.integer(Pcf.IA_CURRENT_Q_DEPTH),
                0,
                queue.integer(Pcf.IA_OPEN_INPUT_COUNT));
        row.put("type", "local").putObject("arguments").put("max-depth", queue.integer(Pcf.IA_MAX_Q_DEPTH));
        return row;
    }

    @Override
    public JsonNode show(String queue) {
        return matching(CommandServer.plain(queue)).stream().findFirst().orElseThrow(() -> {
            // An alias or a remote queue can be used, though it has no depth.
            boolean other = !pool.use(lease -> new CommandServer(lease)
                            .ask(Pcf.command(Pcf.CMD_INQUIRE_Q, queue), IbmReasonCodes.UNKNOWN_OBJECT_NAME))
                    .isEmpty();
            return other
                    ? new UnsupportedException("queue '" + queue
                            + "' is an alias, a model or a remote queue, and holds no messages itself")
                    : connector.missingQueue(queue, Json.texts(list(), "name"));
        });
    }

    @Override
    public Depth depth(String queue) {
        return QueueRows.depth(show(queue));
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        QueueRows.requireNoArguments(connector, arguments);
        pool.use(lease -> {
            new CommandServer(lease).createQueue(queue);
            return true;
        });
    }

    @Override
    public void delete(String queue) {
        change(Pcf.command(Pcf.CMD_DELETE_Q, CommandServer.plain(queue), Pcf.IACF_PURGE, Pcf.PO_YES));
    }

    @Override
    public long purge(String queue) {
        long messages = depth(queue).ready();
        change(Pcf.command(Pcf.CMD_CLEAR_Q, queue));
        return messages;
    }

    private void change(byte[] command) {
        pool.use(lease -> new CommandServer(lease).ask(command, 0));
    }
}
