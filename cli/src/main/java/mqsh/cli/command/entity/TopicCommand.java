package mqsh.cli.command.entity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.listing.ListingOptions;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.admin.DurableSubscriptions;
import mqsh.cli.driver.admin.TopicAdmin;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.output.Column;
import mqsh.cli.output.Result;
import mqsh.cli.support.Json;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "topic",
        description = "Manage a JMS broker's topics and durable subscriptions.",
        subcommands = {
            TopicCommand.ListAll.class,
            TopicCommand.Show.class,
            ChangeTopics.Create.class,
            ChangeTopics.Delete.class,
            ChangeTopics.Purge.class,
            TopicCommand.Unsubscribe.class
        },
        footer = {"mqsh topic list", "mqsh topic show news"})
public final class TopicCommand {
    static Map<String, List<TopicAdmin.Subscriber>> topics(Invocation invocation) {
        return invocation
                .require(TopicAdmin.class, "list topics. On an AMQP broker, use bindings -e amq.topic")
                .topics();
    }

    static JsonNode row(String topic, List<TopicAdmin.Subscriber> subscribers) {
        ObjectNode row = Json.object()
                .put("name", topic)
                .put(
                        "messages",
                        subscribers.stream()
                                .mapToLong(TopicAdmin.Subscriber::messages)
                                .sum())
                .put(
                        "consumers",
                        subscribers.stream()
                                .filter(TopicAdmin.Subscriber::active)
                                .count());
        subscribers.stream().map(TopicCommand::row).forEach(row.putArray("subscribers")::add);
        return row;
    }

    static Column[] columns() {
        return new Column[] {
            Column.of("NAME", "name"),
            Column.of("MESSAGES", "messages"),
            Column.of("CONSUMERS", "consumers"),
            Column.text(
                    "SUBSCRIBERS",
                    row -> String.join(" ", row.path("subscribers").findValuesAsText("name")))
        };
    }

    private static ObjectNode row(TopicAdmin.Subscriber subscriber) {
        return Json.object()
                .put("name", subscriber.name())
                .put("client_id", subscriber.clientId())
                .put("durable", subscriber.durable())
                .put("active", subscriber.active())
                .put("messages", subscriber.messages())
                .put("selector", subscriber.selector());
    }

    @Command(name = "list", description = "List the topics.", footer = "mqsh topic list -o json")
    static final class ListAll implements Action.Reads {
        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            List<JsonNode> rows = new ArrayList<>();
            topics(invocation).forEach((name, subscribers) -> rows.add(row(name, subscribers)));
            listing.print(invocation, rows, columns());
        }
    }

    @Command(name = "show", description = "List one topic's subscribers.", footer = "mqsh topic show news")
    static final class Show implements Action.Reads {
        @Parameters(paramLabel = "TOPIC", description = "The topic's name.")
        private Destination topic;

        @Mixin
        private ListingOptions listing = new ListingOptions();

        @Override
        public void run(Invocation invocation) {
            Map<String, List<TopicAdmin.Subscriber>> topics = topics(invocation);
            List<TopicAdmin.Subscriber> subscribers = topics.get(topic.name());
            if (subscribers == null) {
                throw Suggestions.missing(
                        "topic", topic.name(), "on " + invocation.broker().name(), topics.keySet());
            }
            listing.print(
                    invocation,
                    subscribers.stream().map(TopicCommand::row).toList(),
                    Column.of("NAME", "name"),
                    Column.of("CLIENT", "client_id"),
                    Column.of("DURABLE", "durable"),
                    Column.of("ACTIVE", "active"),
                    Column.of("MESSAGES", "messages"),
                    Column.of("SELECTOR", "selector"));
        }
    }

    @Command(
            name = "unsubscribe",
            description = "End a durable subscription. It asks first if messages may wait in it.",
            footer = "mqsh topic unsubscribe audit --client-id billing")
    static final class Unsubscribe implements Action.Writes {
        @Parameters(paramLabel = "NAME", description = "The subscription, as given to --durable.")
        private String name;

        @Option(
                names = "--client-id",
                paramLabel = "ID",
                description = "The client id that owns the subscription (default: mqsh).")
        private String clientId = DurableSubscriptions.DEFAULT_CLIENT_ID;

        @Option(names = "--force", description = "Do not ask for confirmation.")
        private boolean force;

        @Override
        public void run(Invocation invocation) {
            DurableSubscriptions subscriptions = invocation.require(
                    DurableSubscriptions.class, "keep durable subscriptions, which are for JMS brokers");
            DurableSubscriptions.Id id = new DurableSubscriptions.Id(clientId, name);
            if (!force) {
                confirm(invocation, id);
            }
            subscriptions.unsubscribe(id);
            invocation
                    .out()
                    .result(Result.of("Ended the " + id + ".")
                            .with("name", name)
                            .with("client_id", clientId));
        }

        private static void confirm(Invocation invocation, DurableSubscriptions.Id id) {
            if (invocation.broker().capability(TopicAdmin.class).isEmpty()) {
                invocation.confirm("the " + id + " may hold messages", "End");
                return;
            }
            TopicAdmin.Subscriber known = topics(invocation).values().stream()
                    .flatMap(List::stream)
                    .filter(subscriber -> subscriber.is(id))
                    .findFirst()
                    .orElseThrow(() -> new NotFoundException(
                            "no " + id + " on " + invocation.broker().name() + ". List them: mqsh topic list"));
            if (known.messages() > 0) {
                invocation.confirm("the " + id + " holds " + Words.messages(known.messages()), "End");
            }
        }
    }
}
