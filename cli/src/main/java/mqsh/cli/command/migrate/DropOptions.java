package mqsh.cli.command.migrate;

import java.util.List;
import mqsh.cli.error.UnsupportedException;
import mqsh.model.Message;
import mqsh.model.MessageProperties;
import mqsh.model.Property;
import mqsh.model.StreamMessages;
import picocli.CommandLine.Option;

/** The options that let a migration drop parts of a message. */
final class DropOptions {
    @Option(names = "--drop-user-id", description = "Remove each message's user_id. The broker refuses another user's.")
    private boolean dropUserId;

    @Option(names = "--drop-nested-headers", description = "Let a stream drop headers that are tables or arrays.")
    private boolean dropNestedHeaders;

    boolean letsStreamsDrop() {
        return dropNestedHeaders;
    }

    MessageProperties applied(MessageProperties properties) {
        return dropUserId ? properties.without(Property.USER_ID) : properties;
    }

    void requireFitForStream(Message message) {
        List<String> lost = StreamMessages.lostParts(message.properties());
        if (!lost.isEmpty() && !dropNestedHeaders) {
            throw new UnsupportedException(
                    "a stream cannot carry " + lost.get(0)
                            + " (it keeps messages as AMQP 1.0). To migrate such messages without it, add --drop-nested-headers");
        }
    }
}
