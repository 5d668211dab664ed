package mqsh.cli.pipeline;

import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.Jq;
import org.jspecify.annotations.Nullable;

/**
 * {@code --where}: a message passes if the jq expression yields anything but false and null. One on which the expression
 * fails does not pass, and is counted: whether it would have matched is unknown.
 */
public final class Where implements Predicate<Delivery> {
    private final Jq expression;
    private final BodyCodec bodies;
    private final Consumer<String> notices;
    private long errors;
    private @Nullable String firstError;

    /** Throws {@link UsageException} for a faulty expression, or one that contains an assignment. */
    public Where(String expression, BodyCodec bodies, Consumer<String> notices) {
        this.expression = JqInput.checked(Jq.question(expression));
        this.bodies = bodies;
        this.notices = notices;
    }

    @Override
    public boolean test(Delivery delivery) {
        try {
            return expression.apply(JqInput.of(delivery, bodies)).stream()
                    .anyMatch(value -> !value.isNull() && (!value.isBoolean() || value.asBoolean()));
        } catch (Jq.Inapplicable e) {
            if (errors++ == 0) {
                firstError = e.getMessage() + ". To count such messages as not matching, write (EXPRESSION)?";
                notices.accept("--where does not apply to some messages, which are left alone: " + firstError);
            }
            return false;
        }
    }

    /** On how many messages the expression has failed. */
    public long errors() {
        return errors;
    }

    /** The first failure and advice on it; null if there was none. */
    public @Nullable String firstError() {
        return firstError;
    }
}
