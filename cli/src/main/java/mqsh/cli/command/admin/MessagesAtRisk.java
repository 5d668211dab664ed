package mqsh.cli.command.admin;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.ApiRows;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.support.Words;

/** Counts the messages that a change could lose. It asks the queues themselves, because the statistics lag. */
record MessagesAtRisk(Invocation invocation, String vhost) {
    /** Describes what the chosen queues hold, such as {@code 3 messages in queue 'orders'}; empty if nothing. */
    String in(Predicate<JsonNode> chosen) {
        List<JsonNode> queues = count(chosen);
        if (queues.stream().noneMatch(MessagesAtRisk::holdsMessages)
                && queues.stream().anyMatch(MessagesAtRisk::isReplicated)
                && isRabbitMq()) {
            invocation.cancellation().sleepOrThrow(QueueAdmin.Certainty.LAG);
            queues = count(chosen);
        }
        List<JsonNode> holding =
                queues.stream().filter(MessagesAtRisk::holdsMessages).toList();
        if (holding.isEmpty()) {
            return "";
        }
        long messages = holding.stream()
                .mapToLong(queue -> queue.path("messages").asLong())
                .sum();
        return (messages == 0 ? "an unknown number of messages" : Words.messages(messages)) + " in queue '"
                + holding.get(0).path("name").asText() + "'"
                + (holding.size() > 1 ? " and " + Words.count(holding.size() - 1L, "other") : "");
    }

    private List<JsonNode> count(Predicate<JsonNode> chosen) {
        return invocation.management().list(path("queues", vhost) + ManagementApi.LIVE_TOTALS).stream()
                .filter(chosen)
                .toList();
    }

    private boolean isRabbitMq() {
        ServerIdentity server = invocation.management().identity();
        return server.isKnown() && !server.embedded();
    }

    /** A queue that is down, or gives no count, is taken to hold some. */
    private static boolean holdsMessages(JsonNode queue) {
        return queue.path("messages").asLong(1) > 0 || ApiRows.isDown(queue);
    }

    private static boolean isReplicated(JsonNode queue) {
        return !queue.path("type").asText("classic").equals("classic");
    }
}
