package mqsh.cli.command.message.body;

import java.nio.file.Path;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.BodyCodec;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how bodies are encoded, for reading and for sending. */
public final class BodyOptions {
    @Option(
            names = "--schema",
            paramLabel = "FILE",
            description = "The Protobuf or Avro schema of the bodies: .proto, .desc or .avsc.")
    private @Nullable Path schema;

    @Option(
            names = "--schema-type",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "The message or record to use, if the schema has several.")
    private @Nullable String type;

    @Option(
            names = "--charset",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "NAME",
            description = "Bodies are text in this encoding, such as latin1.")
    private @Nullable String charset;

    public boolean isGiven() {
        return schema != null || type != null || charset != null;
    }

    /** The codec that the options choose. If {@code otherType} is given, it replaces {@code --schema-type}. */
    public BodyCodec codec(Invocation invocation, @Nullable String otherType) {
        String chosen = otherType == null ? type : otherType;
        if (schema == null && chosen != null) {
            throw new UsageException("'" + chosen + "' is a type in a schema. Add --schema FILE");
        }
        if (schema != null && charset != null) {
            throw new UsageException("--schema and --charset both say how bodies are written. Give one of them");
        }
        if (schema != null) {
            return BodyCodec.ofSchema(invocation.environment().resolve(schema), chosen);
        }
        return charset == null ? BodyCodec.declared() : BodyCodec.ofCharset(charset);
    }
}
