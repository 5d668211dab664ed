package mqsh.cli.driver.management;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import mqsh.cli.support.Json;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueArgument;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.pattern.Pcre;

/** What the rows of the management API say, whichever product wrote them. */
public final class ApiRows {
    private ApiRows() {}

    /** A queue as a row describes it. A virtual host's default type may show only in the row's {@code type}. */
    public static QueueDefinition queueOf(JsonNode row) {
        FieldTable arguments = Json.table(row.path("arguments"));
        String type = row.path("type").asText("");
        return new QueueDefinition(
                row.path("name").asText(),
                row.path("durable").asBoolean(),
                row.path("exclusive").asBoolean(),
                row.path("auto_delete").asBoolean(),
                type.isEmpty() ? arguments : arguments.with(QueueArgument.QUEUE_TYPE.argument(), FieldValue.of(type)));
    }

    /** Whether a queue's row says that it cannot answer. */
    public static boolean isDown(JsonNode row) {
        return List.of("down", "minority", "stopped", "crashed")
                .contains(row.path("state").asText());
    }

    /**
     * A policy that gives this one queue or exchange the settings that its row reports as effective, or empty if the
     * row has none. LavinMQ needs this: it shows the real policies only to a policymaker.
     */
    public static Optional<Policy> policyInForce(JsonNode row, String applyTo) {
        String name = row.path("name").asText();
        return Optional.of(row.path("effective_policy_definition"))
                .filter(JsonNode::isObject)
                .map(definition -> new Policy(
                        applyTo + " " + name, "^" + Pcre.quote(name) + "\\z", applyTo, 0, Json.table(definition)));
    }

    /** An exchange as a row describes it. LavinMQ also takes its alternate from an argument with {@code x-}. */
    public static ExchangeDefinition exchangeOf(JsonNode row, ServerIdentity server) {
        FieldTable fields = Json.table(row);
        FieldTable arguments = fields.table("arguments");
        FieldValue alternate = arguments.get("x-" + ExchangeDefinition.ALTERNATE_EXCHANGE);
        return ExchangeDefinition.fromTable(
                server.isKnown() || alternate == null
                        ? fields
                        : fields.with("arguments", arguments.with(ExchangeDefinition.ALTERNATE_EXCHANGE, alternate)));
    }
}
