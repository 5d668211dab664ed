package mqsh.cli.command.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.read.ReadOptions;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.admin.ThrowawayFaults;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.output.Result;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fault",
        description = "Make the embedded broker misbehave on purpose.",
        subcommands = {
            FaultCommand.Drop.class,
            FaultCommand.Nack.class,
            FaultCommand.Delay.class,
            FaultCommand.Duplicate.class,
            FaultCommand.Block.class,
            FaultCommand.Advance.class,
            FaultCommand.Status.class,
            FaultCommand.Clear.class
        })
public final class FaultCommand {
    private static final String PATH = "mqsh/faults";
    private static final String UNDO = " To end it: mqsh fault clear";

    /** The options that select the publishes to which a fault applies. */
    static final class AffectedPublishes {
        @Option(
                names = {"-n", "--count"},
                paramLabel = "N",
                description = "Only the next so many (default: all, until cleared).")
        private @Nullable Long count;

        @Option(
                names = {"-k", "--key"},
                paramLabel = "KEY",
                description = "Only those with this routing key, which for a queue is its name.")
        private @Nullable String key;

        void inject(Invocation invocation, String fault, ObjectNode body, String outcome) {
            if (count != null) {
                body.put("count", ReadOptions.count(count, 1));
            }
            if (key != null) {
                body.put("key", key);
            }
            String which = (count == null ? "Messages" : "The next " + Words.messages(count))
                    + (key == null ? "" : " with key '" + key + "'");
            FaultCommand.inject(
                    invocation, fault, body, which + " will be " + outcome + "." + (count == null ? UNDO : ""));
        }
    }

    @Command(
            name = "drop",
            aliases = "drop-connections",
            description = "Close every client's connection. What they had not acknowledged is requeued.",
            footer = "mqsh fault drop")
    static final class Drop implements Action.Writes {
        @Override
        public void run(Invocation invocation) {
            String done = "Dropped every connection.";
            if (invocation
                    .broker()
                    .capability(ThrowawayFaults.class)
                    .filter(ThrowawayFaults::dropConnections)
                    .isPresent()) {
                invocation.out().result(Result.of(done).with("dropped", true));
            } else {
                inject(invocation, "drop", Json.object(), done);
            }
        }
    }

    @Command(
            name = "nack",
            description = "Refuse publishes. A publisher without confirms loses them without noticing.",
            footer = {"mqsh fault nack --count 3", "mqsh fault nack --key orders"})
    static final class Nack implements Action.Writes {
        @Mixin
        private AffectedPublishes publishes = new AffectedPublishes();

        @Override
        public void run(Invocation invocation) {
            publishes.inject(invocation, "nack", Json.object(), "nacked");
        }
    }

    @Command(name = "delay", description = "Hold publishes and their confirms back.", footer = "mqsh fault delay 2s")
    static final class Delay implements Action.Writes {
        @Parameters(paramLabel = "TIME", description = "For how long.")
        private Duration time;

        @Mixin
        private AffectedPublishes publishes = new AffectedPublishes();

        @Override
        public void run(Invocation invocation) {
            publishes.inject(invocation, "delay", lasting(time), "delayed by " + Durations.format(time));
        }
    }

    @Command(
            name = "duplicate",
            description = "Deliver each published message twice.",
            footer = "mqsh fault duplicate --count 1")
    static final class Duplicate implements Action.Writes {
        @Mixin
        private AffectedPublishes publishes = new AffectedPublishes();

        @Override
        public void run(Invocation invocation) {
            publishes.inject(invocation, "duplicate", Json.object(), "delivered twice");
        }
    }

    @Command(
            name = "block",
            description = "Block publishers, as a memory alarm does.",
            footer = {"mqsh fault block", "mqsh fault block --for 10s"})
    static final class Block implements Action.Writes {
        @Option(names = "--for", paramLabel = "TIME", description = "For so long (default: until cleared).")
        private Duration time = Durations.FOREVER;

        @Override
        public void run(Invocation invocation) {
            ObjectNode body = time.equals(Durations.FOREVER) ? Json.object() : lasting(time);
            inject(invocation, "block", body, "Publishers are blocked." + UNDO);
        }
    }

    @Command(
            name = "advance",
            aliases = "advance-clock",
            description = "Move the broker's clock on, so that times to live and delays end now.",
            footer = "mqsh fault advance 30m")
    static final class Advance implements Action.Writes {
        @Parameters(paramLabel = "TIME", description = "By how much.")
        private Duration time;

        @Override
        public void run(Invocation invocation) {
            inject(invocation, "advance", lasting(time), "Advanced the clock by " + Durations.format(time) + ".");
        }
    }

    @Command(name = "status", description = "Show the faults in force.", footer = "mqsh fault status")
    static final class Status implements Action.Reads {
        @Override
        public void run(Invocation invocation) {
            invocation
                    .out()
                    .details(api(invocation).get(PATH), "nack", "delay", "duplicate", "blocked", "clock_ahead_ms");
        }
    }

    @Command(name = "clear", description = "End all faults. The clock stays where it is.", footer = "mqsh fault clear")
    static final class Clear implements Action.Writes {
        @Override
        public void run(Invocation invocation) {
            report(invocation, api(invocation).request("DELETE", PATH, Map.of(), null), "Cleared all faults.");
        }
    }

    private static ObjectNode lasting(Duration time) {
        return Json.object().put("ms", time.toMillis());
    }

    private static void inject(Invocation invocation, String fault, JsonNode body, String sentence) {
        report(invocation, api(invocation).post(PATH + "/" + fault, body), sentence);
    }

    private static void report(Invocation invocation, JsonNode state, String sentence) {
        Result result = Result.of(sentence);
        state.propertyStream().forEach(field -> result.with(field.getKey(), field.getValue()));
        invocation.out().result(result);
    }

    /** Checks the product on the AMQP connection first, so that no fault request goes to a real broker's API. */
    private static ManagementApi api(Invocation invocation) {
        Broker broker = invocation.broker();
        if (broker.capability(ExchangeAdmin.class).isEmpty()
                || !broker.identify().startsWith("mqsh")) {
            throw broker.cannot(
                    "misbehave on purpose. Only the embedded broker can: use local, mem:, or the amqp:// URL of mqsh serve. One of serve --broker has only fault drop");
        }
        return invocation.management();
    }
}
