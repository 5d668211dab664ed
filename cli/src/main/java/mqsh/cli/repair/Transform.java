package mqsh.cli.repair;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.body.BodyException;
import mqsh.cli.format.jq.Jq;
import mqsh.model.Message;
import org.jspecify.annotations.Nullable;

/** {@code --transform}: a jq expression that takes a message and yields the changed message. */
public final class Transform {
    private final Jq expression;
    private final BodyCodec bodies;

    /** Throws {@link UsageException} for a faulty expression. */
    public Transform(String expression, BodyCodec bodies) {
        if (expression.isBlank()) {
            throw new UsageException("--transform is empty. One looks like .json.currency = \"EUR\"");
        }
        this.expression = JqInput.checked(Jq.compile(expression));
        this.bodies = bodies;
    }

    /**
     * Null if the expression yields nothing, as {@code select} may. Throws {@link Unrepairable} if it fails, or yields
     * anything but one message.
     */
    public @Nullable Delivery apply(Delivery delivery) {
        if (expression.assignsOnlyInside("json")) {
            return changeBody(delivery);
        }
        MessageEdit edit = new MessageEdit(delivery, bodies);
        JsonNode result = resultFor(edit.before());
        if (result == null) {
            return null;
        }
        Delivery changed = edit.apply(result);
        if (!result.hasNonNull("properties")
                && !edit.before().path("properties").isEmpty()) {
            throw new Unrepairable("the result has no .properties. Assign to a part of the message, as in .json.id = 1;"
                    + " or, to remove them all, set .properties = {}");
        }
        return changed;
    }

    /** Most repairs change only the body, and are quicker if the rest of the message is not turned into JSON. */
    private @Nullable Delivery changeBody(Delivery delivery) {
        JqInput input = JqInput.toChange(delivery, bodies);
        JsonNode result = resultFor(input.jsonOnly());
        Message message = delivery.message();
        try {
            return result == null
                    ? null
                    : delivery.with(new Message(
                            message.exchange(), message.routingKey(), message.properties(), input.bodyOf(result)));
        } catch (BodyException e) {
            throw new Unrepairable(e.getMessage());
        }
    }

    private @Nullable JsonNode resultFor(JsonNode input) {
        List<JsonNode> results;
        try {
            results = expression.apply(input);
        } catch (Jq.Inapplicable e) {
            throw new Unrepairable(e.getMessage());
        }
        if (results.size() > 1) {
            throw new Unrepairable(
                    "it yields " + results.size() + " values, not one message. Join changes with |, not with a comma");
        }
        return results.isEmpty() ? null : results.get(0);
    }
}
