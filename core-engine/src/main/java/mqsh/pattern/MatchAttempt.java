package mqsh.pattern;

import java.util.Arrays;

/** One search: the name's bytes, what the groups have captured, and the effort spent. */
final class MatchAttempt {
    /** RabbitMQ 4.3 gives up after the same number of steps from one starting position. */
    private static final int MAX_STEPS_FROM_ONE_START = 50_000;

    private static final int MAX_STEPS = 1_000_000;

    private static final class OutOfSteps extends RuntimeException {
        private static final long serialVersionUID = 1;

        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    final String name;

    /** The start and the end of each group's last match; -1 while it has none. */
    int[] captures;

    private int steps;
    private int stepLimit;

    private MatchAttempt(String name, int groups) {
        this.name = name;
        this.captures = new int[2 * (groups + 1)];
        Arrays.fill(captures, -1);
    }

    static Pcre.Search search(PatternParser.Program program, String name) {
        if (!name.contains(program.required())) {
            return Pcre.Search.NOT_FOUND;
        }
        MatchAttempt attempt = new MatchAttempt(name, program.groups());
        try {
            for (int start = 0; start <= name.length(); start++) {
                attempt.stepLimit = Math.min(MAX_STEPS, attempt.steps + MAX_STEPS_FROM_ONE_START);
                if (program.root().match(attempt, start, end -> true)) {
                    return Pcre.Search.FOUND;
                }
            }
            return Pcre.Search.NOT_FOUND;
        } catch (OutOfSteps | StackOverflowError e) {
            return Pcre.Search.UNKNOWN;
        }
    }

    /** Called at each choice, so that no pattern can run for long. */
    void step() {
        if (++steps > stepLimit) {
            throw new OutOfSteps();
        }
    }

    /** -1 outside the name. */
    int byteAt(int index) {
        return index >= 0 && index < name.length() ? name.charAt(index) : -1;
    }
}
