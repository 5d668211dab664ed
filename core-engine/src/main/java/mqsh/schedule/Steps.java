package mqsh.schedule;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Work that may be long, as a row of short steps. {@link LongWork} gives other work its turns in between. */
public final class Steps {
    /** Each does one step, or says that it has none left. */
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

    /** The items are asked for when their turn comes, and must not change afterwards. */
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

    /** Steps that are planned only when their turn comes. */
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

    /** Without a pause. */
    public void finish() {
        while (!isDone()) {
            advance();
        }
    }

    boolean isDone() {
        return parts.isEmpty();
    }

    /** A step that fails ends its part. The later parts still run, so that nobody waits for them in vain. */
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
