package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.Batch;
import mqsh.cli.command.listing.BatchOptions;
import mqsh.cli.command.listing.RowFilter;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.driver.admin.TopicChanges;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code topic create}, {@code delete} and {@code purge}. */
final class ChangeTopics {
    private ChangeTopics() {}

    private static TopicChanges changes(Invocation invocation) {
        return invocation.require(
                TopicChanges.class,
                "change topics, which is for ActiveMQ and Artemis. On an AMQP broker a topic is only a routing key");
    }

    /** With or without {@code topic://}. */
    private static String nameOf(String typed) {
        if (typed.startsWith("queue://") || typed.startsWith("/queue/")) {
            throw new UsageException(Destination.parse(typed) + " is not a topic. Name one");
        }
        return Destination.parse(typed).name();
    }

    @Command(
            name = "create",
            description = "Create a topic. If it exists, nothing changes.",
            footer = "mqsh topic create news")
    static final class Create implements Action.Writes {
        @Parameters(paramLabel = "TOPIC", description = "The topic's name.")
        private String topic = "";

        @Override
        public void run(Invocation invocation) {
            String name = nameOf(topic);
            changes(invocation).createTopic(name);
            invocation.out().result(Result.of("Declared topic '" + name + "'.").with("name", name));
        }
    }

    /** Selects the topics, asks the user, and checks each topic again just before it is changed. */
    private abstract static class OnTopics implements Action {
        @Parameters(paramLabel = "TOPIC", arity = "0..*", description = "The topics' names.")
        private List<String> typed = new ArrayList<>();

        @Mixin
        private BatchOptions options = new BatchOptions();

        abstract Batch.Wording wording();

        /** Whether changing the topic of this row loses anything. */
        abstract boolean isAtStake(JsonNode row);

        abstract void change(TopicChanges changes, JsonNode row, ObjectNode outcome);

        @Override
        public boolean writes() {
            return !options.isDryRun();
        }

        @Override
        public void run(Invocation invocation) {
            List<String> names = typed.stream().map(ChangeTopics::nameOf).toList();
            RowFilter filter = options.filter(invocation, "topic", !names.isEmpty());
            TopicChanges changes = changes(invocation);
            Map<String, List<TopicAdmin.Subscriber>> topics = TopicCommand.topics(invocation);
            Function<String, JsonNode> find = name -> {
                if (!topics.containsKey(name)) {
                    throw Suggestions.missing(
                            "topic", name, "on " + invocation.broker().name(), topics.keySet());
                }
                return TopicCommand.row(name, changes.affectedBy(name));
            };
            Batch batch = new Batch(invocation, options, wording());
            if (options.isAboutOne(names) && (topics.containsKey(names.get(0)) || !options.ifExists())) {
                batch.add(List.of(find.apply(names.get(0))));
            } else if (!names.isEmpty()) {
                batch.add(names, find);
            } else {
                List<JsonNode> rows = topics.entrySet().stream()
                        .map(topic -> TopicCommand.row(topic.getKey(), topic.getValue()))
                        .toList();
                batch.add(options.requireSome(
                        invocation, "topic", filter, filter.select(rows, RowFilter.NAME, invocation.notices())));
            }
            boolean asks = names.size() != 1 || batch.rows().stream().anyMatch(this::isAtStake);
            if (batch.propose(() -> stake(batch.rows()), asks, TopicCommand.columns())) {
                List<ObjectNode> outcomes = batch.act(
                        false,
                        broker -> (shown, outcome) -> change(changes, checkedAgain(changes, shown, filter), outcome));
                batch.report(
                        outcomes,
                        outcomes.stream().anyMatch(outcome -> outcome.has("purged"))
                                ? Words.messages(sum(outcomes, "purged")) + " from "
                                : "");
            }
        }

        private JsonNode checkedAgain(TopicChanges changes, JsonNode shown, RowFilter filter) {
            String name = shown.path("name").asText();
            JsonNode now = TopicCommand.row(name, changes.affectedBy(name));
            boolean gained = (isAtStake(now) && !isAtStake(shown)) || (holdsMessages(now) && !holdsMessages(shown));
            if (!filter.stillHolds(now) || (gained && !options.isForced())) {
                throw new RefusedException(
                        "it has " + stake(List.of(now)) + " by now, which is not what was selected, so it was left");
            }
            return now;
        }

        private static String stake(List<JsonNode> rows) {
            return Words.messages(sum(rows, "messages")) + " in "
                    + Words.count(
                            rows.stream()
                                    .mapToLong(row -> row.path("subscribers").size())
                                    .sum(),
                            "subscription");
        }

        private static long sum(List<? extends JsonNode> rows, String field) {
            return rows.stream().mapToLong(row -> row.path(field).asLong()).sum();
        }

        static boolean holdsMessages(JsonNode row) {
            return row.path("messages").asLong() > 0;
        }
    }

    @Command(
            name = "delete",
            description = "Delete topics and their subscriptions. It asks first, unless you name a single topic that"
                    + " has no subscriptions.",
            footer = {"mqsh topic delete news", "mqsh topic delete --pattern 'test.*' --dry-run"})
    static final class Delete extends OnTopics {
        @Override
        Batch.Wording wording() {
            return new Batch.Wording("topic", "Delete", "Deleted");
        }

        @Override
        boolean isAtStake(JsonNode row) {
            return !row.path("subscribers").isEmpty();
        }

        @Override
        void change(TopicChanges changes, JsonNode row, ObjectNode outcome) {
            changes.deleteTopic(row.path("name").asText());
            outcome.put("deleted", true);
        }
    }

    @Command(
            name = "purge",
            description = "Remove all waiting messages from the subscriptions of topics. It asks first.",
            footer = "mqsh topic purge news --force")
    static final class Purge extends OnTopics {
        @Override
        Batch.Wording wording() {
            return new Batch.Wording("topic", "Purge", "Purged");
        }

        @Override
        boolean isAtStake(JsonNode row) {
            return holdsMessages(row);
        }

        @Override
        void change(TopicChanges changes, JsonNode row, ObjectNode outcome) {
            outcome.put(
                    "purged",
                    holdsMessages(row) ? changes.purgeTopic(row.path("name").asText()) : 0);
        }
    }
}
