package mqsh.cli.format.foreign;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import java.time.DateTimeException;
import java.util.function.Consumer;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.Causes;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.jq.JsonValues;
import mqsh.model.InvalidValueException;

/** Reads one saved message from one line of JSON, whichever tool wrote it. */
public final class SavedMessages {
    private final Consumer<String> losses;
    private final boolean force;

    /**
     * A reader for one input.
     *
     * @param losses is told, for each message, what its format has not kept
     * @param force whether to take a body whose spaces are in doubt
     */
    public SavedMessages(Consumer<String> losses, boolean force) {
        this.losses = losses;
        this.force = force;
    }

    /** Throws {@link UsageException} if the line is not a whole message. */
    public Delivery read(byte[] line, long tag) {
        try {
            return MessageJson.read(line, tag);
        } catch (Failure noDump) {
            JsonNode json = requireNonNullElse(JsonValues.read(line), NullNode.getInstance());
            try {
                if (ApiMessage.is(json)) {
                    return ApiMessage.read(json, tag, losses, force);
                }
                if (RabtapMessage.is(json)) {
                    return RabtapMessage.read(json, tag, losses);
                }
            } catch (InvalidValueException | DateTimeException e) {
                throw new UsageException(Causes.reason(e), e);
            }
            throw noDump;
        }
    }
}
