package mqsh.cli.command.entity;

import java.util.ArrayList;
import java.util.List;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.TypedText;
import mqsh.cli.output.Result;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code bind} and {@code unbind}. */
final class BindingOptions {
    private static final List<String> MATCHES = List.of("all", "any", "all-with-x", "any-with-x");

    @Parameters(index = "0", paramLabel = "EXCHANGE", description = "The exchange that the messages come from.")
    private String source;

    @Parameters(index = "1", paramLabel = "QUEUE", description = "The queue that they go to.")
    private String destination;

    @Option(
            names = {"-k", "--key", "--routing-key"},
            paramLabel = "KEY",
            description = "The binding key, or a topic pattern such as 'order.#'.")
    private String key = "";

    @Option(
            names = {"-H", "--header"},
            paramLabel = "NAME=VALUE",
            description = "On a headers exchange, a header to match. NAME:int=5 gives it a type.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = "--match",
            paramLabel = "all|any",
            description = "Whether all the headers must match (default) or any one.")
    private @Nullable String match;

    @Option(names = "--to-exchange", description = "The destination is another exchange, not a queue.")
    private boolean toExchange;

    Binding binding() {
        if (match != null && !MATCHES.contains(match)) {
            throw new UsageException("--match takes " + String.join(", ", MATCHES) + "; not '" + match + "'");
        }
        FieldTable arguments = TypedText.table("-H", headers);
        return new Binding(
                source,
                destination,
                toExchange,
                key,
                match == null ? arguments : arguments.with("x-match", FieldValue.of(match)));
    }

    static Result result(String verb, String preposition, Binding binding) {
        String key = binding.routingKey().isEmpty() ? "" : " with key '" + binding.routingKey() + "'";
        return Result.of(verb + " " + binding.destinationType() + " '" + binding.destination() + "' " + preposition
                        + " exchange '" + binding.source() + "'" + key + ".")
                .with("source", binding.source())
                .with("destination", binding.destination())
                .with("destination_type", binding.destinationType())
                .with("routing_key", binding.routingKey());
    }
}
