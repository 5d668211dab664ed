package mqsh.cli.command.message.body;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.body.Body;
import mqsh.cli.format.body.BodyException;
import mqsh.model.Message;
import mqsh.model.Property;

/** {@code --decode}: a shell command turns a body's bytes into JSON or other text. */
public record CommandDecoder(String command, Invocation invocation) implements Function<Message, byte[]> {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    @Override
    public byte[] apply(Message message) {
        Map<String, String> variables = new HashMap<>();
        for (Property property : List.of(Property.CONTENT_TYPE, Property.CONTENT_ENCODING, Property.TYPE)) {
            variables.put(
                    "MQSH_" + property.name(),
                    requireNonNullElse(message.properties().text(property), ""));
        }
        return new ShellFilter("--decode", command, invocation)
                .run(message, variables, Body.MAX_UNPACKED_BYTES, TIME_LIMIT, CommandDecoder::requireSuccess);
    }

    private static void requireSuccess(int status) {
        if (status == NOT_EXECUTABLE || status == NOT_FOUND) {
            throw new UsageException("the shell cannot find or run the --decode command");
        }
        if (status != 0) {
            throw new BodyException("the body does not decode: the --decode command ended with status " + status);
        }
    }
}
