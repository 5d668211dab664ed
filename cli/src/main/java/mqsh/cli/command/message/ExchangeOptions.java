package mqsh.cli.command.message;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.UsageException;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code -e EXCHANGE [-k KEY]}, which stands in place of a DEST argument. */
public final class ExchangeOptions {
    @Option(
            names = {"-e", "--exchange"},
            paramLabel = "EXCHANGE",
            description = "Use this exchange instead of DEST.")
    private @Nullable String exchange;

    @Option(
            names = {"-k", "--key", "--routing-key"},
            paramLabel = "KEY",
            description = "With -e: the routing key, or the pattern to listen for.")
    private @Nullable String key;

    /**
     * A command's destination and body arguments.
     *
     * @param body the argument after the destination, if there is one
     */
    public record WithBody(
            Destination destination, @Nullable String body) {}

    /** For {@code DEST [BODY]}: after {@code -e}, the first argument is the body. */
    public WithBody withBody(@Nullable String first, @Nullable String second) {
        if (exchange == null) {
            return new WithBody(destination(first), second);
        }
        if (second != null) {
            throw new UsageException(
                    "with -e the only argument is the body, but there are two. The routing key goes after -k");
        }
        return new WithBody(destination(null), first);
    }

    public Destination destination(@Nullable String argument) {
        return optional(argument)
                .orElseThrow(() -> new UsageException("no destination. Name a queue, a topic://NAME, or -e EXCHANGE"));
    }

    public Optional<Destination> optional(@Nullable String argument) {
        if (exchange != null && argument != null) {
            throw new UsageException("both '" + argument + "' and -e name a destination. Give one of them");
        }
        if (exchange == null && key != null) {
            throw new UsageException("-k needs -e EXCHANGE");
        }
        if (exchange != null) {
            return Optional.of(new Destination.Exchange(exchange, requireNonNullElse(key, "")));
        }
        return argument == null ? Optional.empty() : Optional.of(Destination.parse(argument));
    }

    /**
     * The destination of a message that is sent again. With {@code -e} and no {@code -k}, the message keeps its own
     * routing key.
     */
    public Destination forResending(Destination given, Message message) {
        return exchange != null && key == null ? new Destination.Exchange(exchange, message.routingKey()) : given;
    }
}
