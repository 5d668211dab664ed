package mqsh.schedule;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work that may be long, as a sequence of short steps. {@link LongWork} runs other work between them. */
public final class Steps {
    /** Each call of a part does one step, and returns whether the part has more. */
    private final ArrayDeque<BooleanSupplier> parts = new ArrayDeque<>();

    /** Repeats the step for as long as it returns true. */
    public Steps repeat(BooleanSupplier step) {
        parts.add(step);
        return this;
    }

    public Steps once(Runnable step) {
        return repeat(() -> {
            step.run();
            return false;
        });
    }

    /**
     * One step for each item. The supplier is called when this part begins, and its items must not change afterwards.
     */
    public <T> Steps each(Supplier<? extends Iterable<T>> items, Consumer<? super T> step) {
        return repeat(new BooleanSupplier() {
            private @Nullable Iterator<T> rest;

            @Override
            public boolean getAsBoolean() {
                rest = rest == null ? items.get().iterator() : rest;
                if (rest.hasNext()) {
                    step.accept(rest.next());
                }
                return rest.hasNext();
            }
        });
    }

    /** Adds steps that the supplier creates only once the earlier steps have run. */
    public Steps later(Supplier<Steps> plan) {
        Steps planned = new Steps();
        return once(() -> planned.then(plan.get())).repeat(() -> {
            if (!planned.isDone()) {
                planned.advance();
            }
            return !planned.isDone();
        });
    }

    public Steps then(Steps later) {
        parts.addAll(later.parts);
        return this;
    }

    /** Runs all remaining steps now. */
    public void finish() {
        while (!isDone()) {
            advance();
        }
    }

    boolean isDone() {
        return parts.isEmpty();
    }

    /**
     * Runs one step. A step that throws ends its part, but the later parts still run, because an answer may be waiting
     * for them.
     */
    void advance() {
        boolean more = false;
        try {
            more = parts.element().getAsBoolean();
        } finally {
            if (!more) {
                parts.remove();
            }
        }
    }
}
