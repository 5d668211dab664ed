package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.amqp.QueueListing.merged;
import static mqsh.cli.driver.amqp.QueueListing.withCounts;
import static mqsh.cli.driver.amqp.QueueListing.withoutCounts;
import static mqsh.cli.driver.management.ApiRows.isDown;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.amqp.client.QueueStatus;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.rabbitmq.ApiInspector;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;

/** Queues: changed and counted over AMQP, listed through the management API. */
final class AmqpQueues implements QueueAdmin {
    private final AmqpBroker broker;

    /** Kept between counts, so that counting many queues reads the policies once. */
    private ApiInspector counting;

    AmqpQueues(AmqpBroker broker) {
        this.broker = broker;
        this.counting = broker.inspector();
    }

    @Override
    public List<JsonNode> list() {
        List<JsonNode> rows = list(false, name -> true, true);
        return rows.size() > FEW
                ? rows
                : recount(rows, true, new Cancellation()).rows();
    }

    @Override
    public List<JsonNode> list(boolean allVhosts, Predicate<String> named, boolean whole) {
        return new QueueListing(broker).rows(allVhosts, named, whole);
    }

    @Override
    public Recount recount(List<JsonNode> rows, boolean consumers, Cancellation cancellation) {
        return new QueueListing(broker).recount(rows, consumers, cancellation);
    }

    @Override
    public JsonNode show(String queue) {
        ApiInspector inspector = broker.inspector();
        JsonNode known = inspector
                .ask(api -> api.get(path("queues", api.vhost(), queue)))
                .orElse(Json.object().put("name", queue));
        ObjectNode row = merged(known, inspector.totals(queue).orElse(known));
        if (row.path("exclusive").asBoolean()) {
            return row;
        }
        QueueStatus counts = broker.requireQueue(queue);
        return isDown(row) ? withoutCounts(row) : withCounts(row, counts);
    }

    @Override
    public Depth depth(String queue) {
        counting = counting.isUnavailable() ? broker.inspector() : counting;
        return new QueueDepths(broker, counting).of(queue);
    }

    @Override
    public void create(String queue, FieldTable arguments) {
        broker.connections().call(channel -> channel.queueDeclareDurable(queue, arguments));
    }

    @Override
    public void delete(String queue) {
        broker.connections().call(channel -> channel.queueDelete(queue));
    }

    @Override
    public void deleteEmpty(String queue) {
        // RabbitMQ closes the whole connection if another type of queue is given a condition.
        boolean classic = counting.ask(api -> api.get(path("queues", api.vhost(), queue) + "?disable_stats=true"))
                .filter(row -> ApiRows.queueOf(row).type().equals("classic"))
                .isPresent();
        broker.connections().call(channel -> channel.queueDelete(queue, false, classic));
    }

    @Override
    public long purge(String queue) {
        try {
            return broker.connections().call(channel -> channel.queuePurge(queue));
        } catch (UnsupportedException failure) {
            throw failure.and("A stream cannot be purged: delete it and create it again");
        }
    }
}
