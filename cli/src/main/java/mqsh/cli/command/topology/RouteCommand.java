package mqsh.cli.command.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedText;
import mqsh.cli.output.Output;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.Suggestions;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldWriter;
import mqsh.model.InvalidValueException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.forward.Forwardings;
import mqsh.topology.route.Explanation;
import mqsh.topology.route.Trace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "route",
        description = "Show which queues a message would reach, and why. It sends nothing.",
        footer = {
            "mqsh route -e events -k order.eu.created",
            "mqsh route -e events -k order.eu.created --queue billing",
            "mqsh route -e documents -H format=pdf -H pages:int=4 --definitions definitions.json"
        })
public final class RouteCommand implements Action.Reads {
    @Option(
            names = {"-e", "--exchange"},
            required = true,
            paramLabel = "EXCHANGE",
            description = "The exchange to publish to. '' is the default exchange.")
    private String exchange = "";

    @Option(
            names = {"-k", "--key"},
            paramLabel = "KEY",
            description = "The message's routing key.")
    private String key = "";

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "A header. NAME:int=5 gives it a type, and CC:json='[\"key\"]' adds routing keys.")
    private List<String> headers = new ArrayList<>();

    @Option(names = "--queue", paramLabel = "QUEUE", description = "Say why it would or would not reach this queue.")
    private @Nullable String queue;

    @Option(
            names = "--definitions",
            paramLabel = "FILE",
            description = "Use this file, and not a broker. " + DefinitionsFile.HELP)
    private @Nullable String file;

    @Override
    public void run(Invocation invocation) {
        Envelope envelope = envelope();
        DefinitionsFile source = file == null ? null : DefinitionsFile.read(file, invocation);
        Topology topology = source == null ? new LiveDefinitions(invocation.management()).topology() : source.single();
        String place = source == null
                ? "on " + invocation.broker().name()
                : "in virtual host '" + topology.vhost() + "' of " + source.name();
        ExchangeDefinition entry = topology.exchange(exchange);
        if (entry == null) {
            throw Suggestions.missing("exchange", exchange, place, topology.exchangeNames());
        }
        Explanation explanation = Explanation.of(Trace.of(topology, envelope), queue);
        boolean askedInVain = queue != null && topology.queue(queue) == null;
        if (askedInVain && explanation.misses().isEmpty()) {
            throw Suggestions.missing("queue", String.valueOf(queue), place, topology.queueNames());
        }
        Forwardings forwardings =
                source == null ? LiveForwardings.around(topology, invocation) : source.forwardingsAround(topology);
        print(explanation, forwardings, invocation.out());
        if (askedInVain) {
            throw Suggestions.missing("queue", String.valueOf(queue), place, topology.queueNames());
        }
        conclude(explanation.trace(), entry, forwardings, invocation);
    }

    private static void print(Explanation explanation, Forwardings forwardings, Output out) {
        if (out.isJson()) {
            out.json(RouteJson.of(explanation, forwardings));
        } else if (out.format() == OutputFormat.RAW) {
            explanation.trace().queues().forEach(out::text);
        } else {
            new RouteReport(explanation, forwardings, out).print();
        }
    }

    private void conclude(Trace trace, ExchangeDefinition entry, Forwardings forwardings, Invocation invocation) {
        if (entry.internal()) {
            throw new RefusedException(
                    TopologyPhrases.exchange(exchange)
                            + " is internal, so a broker refuses to publish to it. The route holds for what other exchanges pass to it");
        }
        if (!trace.undecided().isEmpty()) {
            throw new UnsupportedException(
                    "the route beyond " + TopologyPhrases.quoted(trace.undecided(), 3)
                            + " is only one that is possible, as the broker may choose a policy with another alternate exchange. See mqsh topology lint");
        }
        List<String> doubtful = trace.possibleQueues().stream()
                .filter(trace.topology()::areSettingsInDoubt)
                .toList();
        if (!doubtful.isEmpty()) {
            invocation
                    .notices()
                    .warn("the broker may choose another policy for " + TopologyPhrases.quoted(doubtful, 3)
                            + " than the one shown. See mqsh topology lint");
        }
        if (trace.isUnroutable() && forwardings.outOf(trace).isEmpty()) {
            throw new NotFoundException("the message would reach no queue from " + TopologyPhrases.exchange(exchange));
        }
        if (!trace.unknown().isEmpty()) {
            String unknown = "the route beyond " + TopologyPhrases.quoted(trace.unknown(), 3)
                    + " is unknown, as mqsh does not know that type of exchange. Send a message to find out";
            if (trace.possibleQueues().isEmpty()) {
                throw new UnsupportedException(unknown);
            }
            invocation.notices().warn(unknown);
        }
    }

    private Envelope envelope() {
        if (key.getBytes(UTF_8).length > FieldWriter.MAX_SHORT_STRING_BYTES) {
            throw new UsageException("a routing key may have at most " + FieldWriter.MAX_SHORT_STRING_BYTES + " bytes");
        }
        FieldTable given = TypedText.table("-H", headers);
        try {
            return Envelope.of(
                    new Message(exchange, key, MessageProperties.NONE.with(Property.HEADERS, given), new byte[0]));
        } catch (InvalidValueException e) {
            throw new UsageException(e.getMessage() + ". Write one as -H 'CC:json=[\"key\"]'", e);
        }
    }
}
