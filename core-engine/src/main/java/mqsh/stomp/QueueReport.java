package mqsh.stomp;

import static java.util.Objects.requireNonNull;

import java.util.Base64;
import java.util.List;
import mqsh.model.FieldReader;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policies;
import mqsh.model.policy.Policy;
import mqsh.model.policy.QueueSettings;

/**
 * The embedded broker's answer to a SUBSCRIBE to {@code /inspect/NAME}, which subscribes to nothing. It travels in the
 * receipt, as an AMQP table in Base64.
 *
 * @param definition for a missing queue, the one that sending would create
 * @param policy the definition of the policies in force
 */
public record QueueReport(
        boolean exists, QueueDefinition definition, FieldTable policy, long ready, long readyBytes, long consumers) {
    public static final String PREFIX = "/inspect/";
    public static final String HEADER = "queue-report";

    public static Frame request(String queue, String id) {
        return Frame.of(Command.SUBSCRIBE, "id", id, Frame.DESTINATION, PREFIX + Paths.escape(queue));
    }

    public static QueueReport of(Frame receipt) {
        FieldTable table = new FieldReader(Base64.getDecoder().decode(receipt.required(HEADER))).table();
        return new QueueReport(
                table.flag("exists"),
                QueueDefinition.fromTable(table.table("definition")),
                table.table("policy"),
                requireNonNull(table.integer("ready")),
                requireNonNull(table.integer("ready_bytes")),
                requireNonNull(table.integer("consumers")));
    }

    public String header() {
        FieldTable table = FieldTable.builder()
                .put("exists", exists)
                .put("definition", definition.toTable())
                .put("policy", policy)
                .put("ready", ready)
                .put("ready_bytes", readyBytes)
                .put("consumers", consumers)
                .build();
        return Base64.getEncoder().encodeToString(new FieldWriter().table(table).toBytes());
    }

    public QueueSettings settings() {
        return QueueSettings.of(definition, new Policies(List.of(new Policy("", "", "queues", 0, policy)), List.of()));
    }
}
