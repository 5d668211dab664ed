package mqsh.cli.command.forwarding;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.admin.ApiResource;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.error.TimedOutException;
import mqsh.cli.error.UsageException;
import mqsh.cli.output.Result;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import mqsh.model.FieldTable;
import mqsh.topology.forward.Forwarding;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "create",
        description = "Create a shovel, which moves messages on the broker, and wait until it runs. It asks first"
                + " if the shovel could lose messages. Both ends are in the current virtual host unless you name"
                + " another.",
        footer = {
            "mqsh shovel create drain --src-queue orders --dest-queue orders --dest-uri-file mq2.uri",
            "mqsh shovel create retry --src-queue parked --dest-exchange shop --dest-key order.placed --once",
            "mqsh shovel create audit --src-exchange shop --src-key '#' --dest-queue all --dest-vhost audit"
        })
final class CreateShovel implements Action.Writes {
    @Parameters(paramLabel = "SHOVEL", description = "The shovel's name.")
    private String name = "";

    @Option(names = "--src-queue", paramLabel = "QUEUE", description = "Move this queue's messages.")
    private @Nullable String sourceQueue;

    @Option(
            names = "--src-exchange",
            paramLabel = "EXCHANGE",
            description = "Or copy the messages that are published to this exchange.")
    private @Nullable String sourceExchange;

    @Option(names = "--src-key", paramLabel = "KEY", description = "The binding key for --src-exchange, such as '#'.")
    private @Nullable String sourceKey;

    @Option(
            names = "--src-vhost",
            paramLabel = "VHOST",
            description = "The source is in this virtual host of the same broker.")
    private @Nullable String sourceVhost;

    @Option(names = "--src-uri", paramLabel = "URI", description = "The source is on the broker with this URI.")
    private @Nullable String sourceUri;

    @Option(
            names = "--src-uri-file",
            paramLabel = "FILE",
            description = "Read the URI from a file, to keep its password private.")
    private @Nullable String sourceUriFile;

    @Option(names = "--dest-queue", paramLabel = "QUEUE", description = "Send the messages to this queue.")
    private @Nullable String queue;

    @Option(names = "--dest-exchange", paramLabel = "EXCHANGE", description = "Or publish them to this exchange.")
    private @Nullable String exchange;

    @Option(
            names = "--dest-key",
            paramLabel = "KEY",
            description = "Publish with this routing key, in place of each message's own.")
    private @Nullable String key;

    @Option(
            names = "--dest-vhost",
            paramLabel = "VHOST",
            description = "The destination is in this virtual host of the same broker.")
    private @Nullable String vhost;

    @Option(names = "--dest-uri", paramLabel = "URI", description = "The destination is on the broker with this URI.")
    private @Nullable String uri;

    @Option(names = "--dest-uri-file", paramLabel = "FILE", description = "Read the URI from a file.")
    private @Nullable String uriFile;

    @Option(names = "--once", description = "Move what the queue holds now, and then delete the shovel.")
    private boolean once;

    @Option(names = "--create", description = "Let the shovel declare a queue that is missing.")
    private boolean create;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "How long to wait for it to run (default: 10s). 0 skips the wait.")
    private Duration wait = Duration.ofSeconds(10);

    @Mixin
    private CreateOptions creation = new CreateOptions();

    @Override
    public void run(Invocation invocation) {
        requireEnd("--src", sourceQueue, sourceExchange, sourceKey);
        requireEnd("--dest", queue, exchange, key);
        if (sourceExchange != null && sourceKey == null) {
            throw new UsageException(
                    "--src-exchange needs --src-key: '#' for everything on a topic exchange, or '' on a fanout");
        }
        if (once && sourceQueue == null) {
            throw new UsageException("--once needs --src-queue, as an exchange holds no messages");
        }
        FieldTable settings = creation.completed(FieldTable.builder()
                .put("src-uri", CreateOptions.uri("--src-uri", sourceUri, sourceUriFile, sourceVhost, invocation))
                .put("src-queue", sourceQueue)
                .put("src-exchange", sourceExchange)
                .put("src-exchange-key", sourceKey)
                .put("src-delete-after", once ? "queue-length" : null)
                .put("dest-uri", CreateOptions.uri("--dest-uri", uri, uriFile, vhost, invocation))
                .put("dest-queue", queue)
                .put("dest-exchange", exchange)
                .put("dest-exchange-key", key));
        ForwardingAdmin forwarder = ForwardingAdmin.of(invocation, Forwarders.Kind.SHOVEL);
        ApiResource shovel = forwarder.named(name);
        boolean created = creation.create(
                forwarder,
                shovel,
                settings,
                () -> new ShovelEnds(invocation, Forwarding.ofShovel(name, settings, forwarder.ownAddresses()), create)
                        .risks());
        String state = wait.isZero() ? Forwarders.UNKNOWN : awaitStart(forwarder, shovel);
        invocation
                .out()
                .result(Result.of((created ? "Created " : "Kept ") + shovel
                                + (state.equals(Forwarders.UNKNOWN)
                                        ? ""
                                        : state.equals("done")
                                                ? ", which has finished and is gone"
                                                : ", which is running")
                                + ".")
                        .with("name", name)
                        .with("created", created)
                        .with("state", state));
    }

    private static void requireEnd(
            String side, @Nullable String queue, @Nullable String exchange, @Nullable String key) {
        if ((queue == null) == (exchange == null) || "".equals(queue)) {
            throw new UsageException("name one of " + side + "-queue and " + side + "-exchange");
        }
        if (key != null && exchange == null) {
            throw new UsageException(side + "-key needs " + side + "-exchange");
        }
    }

    /** Polls the shovel's state. The broker accepts a shovel that can never connect, and keeps retrying it. */
    private String awaitStart(ForwardingAdmin forwarder, ApiResource shovel) {
        String trouble = "not reported";
        boolean hasReason = false;
        for (Deadline deadline = Deadline.after(wait); ; ) {
            Forwarders.Survey survey = forwarder.all().survey(false);
            if (survey.states() != Forwarders.Visibility.SEEN) {
                forwarder
                        .invocation()
                        .notices()
                        .warn("it is not known whether it runs: "
                                + forwarder.all().whyHidden(survey.states()).getMessage());
                return Forwarders.UNKNOWN;
            }
            JsonNode row = survey.rows().stream()
                    .filter(each -> each.path("name").asText().equals(name))
                    .findFirst()
                    .orElse(null);
            if (row == null) {
                return "done";
            }
            if (Forwarders.isRunning(row)) {
                return "running";
            }
            // The state alternates between "starting" and a failure, and only the failure has a reason.
            if (row.has("reason") || !hasReason) {
                trouble = Forwarders.stateOf(row);
                hasReason = row.has("reason");
            }
            if (deadline.passed()) {
                throw new TimedOutException(shovel + " exists, but after " + Durations.format(wait) + " its state is "
                        + trouble + ". It keeps trying; to end that: mqsh shovel delete " + Words.shellWord(name));
            }
            forwarder.invocation().cancellation().sleepOrThrow(deadline.remaining(Duration.ofMillis(200)));
        }
    }
}
