package mqsh.cli.pipeline;

import java.util.function.Consumer;
import java.util.function.Predicate;
import mqsh.cli.driver.Delivery;
import mqsh.cli.format.Jq;

/** {@code --where}: a message passes if the jq expression yields anything but false and null. */
public final class Where implements Predicate<Delivery> {
    private final Jq expression;
    private final Consumer<String> notices;
    private boolean warned;

    public Where(String expression, Consumer<String> notices) {
        this.expression = Jq.compile(expression);
        this.notices = notices;
    }

    @Override
    public boolean test(Delivery delivery) {
        try {
            return expression.apply(Jq.inputFor(delivery)).stream()
                    .anyMatch(value -> !value.isNull() && (!value.isBoolean() || value.asBoolean()));
        } catch (Jq.Inapplicable e) {
            if (!warned) {
                notices.accept(
                        "--where does not apply to some messages, which count as not matching: " + e.getMessage());
            }
            warned = true;
            return false;
        }
    }
}
