package mqsh.cli.command.message.read;

import mqsh.cli.command.Invocation;
import mqsh.cli.command.message.body.BodyOptions;
import mqsh.cli.command.message.body.CommandDecoder;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.ReadRequest;
import mqsh.cli.driver.Source;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.pipeline.Sources;
import mqsh.cli.pipeline.Where;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose which messages a command reads, and how it decodes their bodies. */
public final class ReadOptions {
    @Option(
            names = {"-w", "--where"},
            paramLabel = "JQ",
            description = "Only messages that match this jq filter, such as '.json.id == 42'. .json is the body.")
    private @Nullable String where;

    @Mixin
    private BodyOptions bodyOptions = new BodyOptions();

    @Option(names = "--decode", paramLabel = "COMMAND", description = "Decode each body with this shell command.")
    private @Nullable String decoder;

    @Option(names = "--force", description = "Override a safety check. This can lose messages.")
    private boolean force;

    public BodyOptions bodyOptions() {
        return bodyOptions;
    }

    public boolean force() {
        return force;
    }

    public boolean isFiltered() {
        return where != null;
    }

    /**
     * The filter, or null without {@code --where}. Call this before reading, so that a faulty expression touches no
     * message.
     */
    public @Nullable Where filter(Invocation invocation) {
        BodyCodec bodies = bodies(invocation);
        return where == null ? null : new Where(where, bodies, invocation.notices()::warn);
    }

    /** The codec that decodes bodies. Throws {@link UsageException} for a faulty schema. */
    public BodyCodec bodies(Invocation invocation) {
        return bodies(invocation, null);
    }

    /**
     * The codec for another type of the schema, for a command that sends one type and reads another. Call this first,
     * because the first codec is remembered.
     */
    public BodyCodec bodies(Invocation invocation, @Nullable String type) {
        if (decoder != null && (decoder.isBlank() || bodyOptions.isGiven())) {
            throw new UsageException("--decode takes a command, and stands in place of --schema and --charset");
        }
        return invocation.bodies(() -> decoder == null
                ? bodyOptions.codec(invocation, type)
                : BodyCodec.ofDecoder(new CommandDecoder(decoder, invocation)));
    }

    public ReadRequest request(
            Invocation invocation, Destination from, ReadRequest.Mode mode, ReadRequest.Span span, long limit) {
        return new ReadRequest(from, mode, span, limit, force, invocation.driverOptions(), invocation.notices()::warn);
    }

    /** Opens the source on the chosen broker. */
    public Source read(Invocation invocation, Destination from, boolean takes, ReadRequest.Span span, long limit) {
        return Sources.open(
                invocation.broker(), request(invocation, from, ReadRequest.Mode.of(takes, isFiltered()), span, limit));
    }

    /** Opens the source for a peek, which also shows messages whose bodies the broker withholds. */
    Source peek(Invocation invocation, Destination from, long limit) {
        return Sources.openForPeek(
                invocation.broker(),
                request(invocation, from, ReadRequest.Mode.of(false, isFiltered()), ReadRequest.Span.BACKLOG, limit));
    }

    /** The value of a {@code --count} option. */
    public static long count(@Nullable Long given, long absent) {
        if (given != null && given < 1) {
            throw new UsageException("--count must be at least 1");
        }
        return given == null ? absent : given;
    }

    static long count(@Nullable Long given, boolean all, long absent) {
        if (all && given != null) {
            throw new UsageException("--all and --count both say how many. Give one of them");
        }
        return all ? ReadRequest.UNLIMITED : count(given, absent);
    }
}
