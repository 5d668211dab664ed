package mqsh.cli.format.jq;

import java.util.Locale;
import java.util.function.Supplier;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;

/**
 * Counts the steps and nested calls of one run of an expression. Each thread has its own, since the built-in functions
 * are shared.
 */
final class JqBudget {
    static final int MAX_STEPS = 50_000_000;
    static final int MAX_NESTED_CALLS = 1000;
    static final int MAX_VALUES = 2_000_000;
    static final int MAX_CHARACTERS = 128 * 1024 * 1024;

    private static final ThreadLocal<JqBudget> CURRENT = ThreadLocal.withInitial(JqBudget::new);

    private long steps;
    private int nestedCalls;

    private JqBudget() {}

    static void renew() {
        CURRENT.set(new JqBudget());
    }

    /** Runs the work on a fresh budget, so that it does not count against the current expression. */
    static <T> T apart(Supplier<T> work) {
        JqBudget before = current();
        renew();
        try {
            return work.get();
        } finally {
            CURRENT.set(before);
        }
    }

    static JqBudget current() {
        return CURRENT.get();
    }

    void spend(long count) {
        steps += count;
        if (steps > MAX_STEPS) {
            throw exceeded("takes more than %,d steps for one message", MAX_STEPS);
        }
    }

    void enterCall() {
        spend(1);
        if (++nestedCalls > MAX_NESTED_CALLS) {
            throw tooDeep();
        }
    }

    void leaveCall() {
        nestedCalls--;
    }

    static void requireValues(long count) {
        if (count > MAX_VALUES) {
            throw exceeded("makes more than %,d values in one array or result", MAX_VALUES);
        }
    }

    static void requireCharacters(double count) {
        if (count > MAX_CHARACTERS) {
            throw exceeded("makes a text of more than %,d characters", MAX_CHARACTERS);
        }
    }

    static Failure tooDeep() {
        return exceeded("nests deeper than %,d calls or Java's stack", MAX_NESTED_CALLS);
    }

    private static Failure exceeded(String what, int limit) {
        return new UsageException(
                "the jq expression " + String.format(Locale.ROOT, what, limit) + ", which is the limit. Does it end?");
    }
}
