package mqsh.pattern;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** A part of a pattern. Matching backtracks: a node offers each place where it can end to the rest of the pattern. */
interface PatternNode {
    int UNBOUNDED = Integer.MAX_VALUE;

    PatternNode EMPTY = (attempt, at, rest) -> rest.test(at);

    boolean match(MatchAttempt attempt, int at, IntPredicate rest);

    /** One byte of a set. */
    record OneOf(BitSet bytes) implements PatternNode {
        boolean isAt(MatchAttempt attempt, int at) {
            return at < attempt.name.length() && bytes.get(attempt.name.charAt(at));
        }

        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            return isAt(attempt, at) && rest.test(at + 1);
        }
    }

    /** A condition on a place, such as {@code ^}. It cannot be repeated. */
    interface Anchor extends PatternNode {
        boolean holds(MatchAttempt attempt, int at);

        @Override
        default boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            return holds(attempt, at) && rest.test(at);
        }
    }

    record Sequence(List<PatternNode> parts) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            return from(0, attempt, at, rest);
        }

        private boolean from(int first, MatchAttempt attempt, int start, IntPredicate rest) {
            int at = start;
            int index = first;
            for (; index < parts.size() && parts.get(index) instanceof OneOf single; index++) {
                if (!single.isAt(attempt, at++)) {
                    return false;
                }
            }
            int next = index + 1;
            return index == parts.size()
                    ? rest.test(at)
                    : parts.get(index).match(attempt, at, end -> from(next, attempt, end, rest));
        }
    }

    record Choice(List<PatternNode> branches) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            for (PatternNode branch : branches) {
                attempt.step();
                if (branch.match(attempt, at, rest)) {
                    return true;
                }
            }
            return false;
        }
    }

    record Repeat(PatternNode body, int min, int max, boolean greedy) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            return after(0, attempt, at, rest);
        }

        private boolean after(int done, MatchAttempt attempt, int at, IntPredicate rest) {
            attempt.step();
            boolean enough = done >= min;
            if (enough && !greedy && rest.test(at)) {
                return true;
            }
            // A round that matches nothing ends an unbounded loop.
            boolean endless = max == UNBOUNDED && done + 1 >= min;
            if (done < max
                    && body.match(
                            attempt,
                            at,
                            end -> (end == at && endless) ? rest.test(end) : after(done + 1, attempt, end, rest))) {
                return true;
            }
            return enough && greedy && rest.test(at);
        }
    }

    record Capture(int group, PatternNode body) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            return body.match(attempt, at, end -> {
                int[] captured = attempt.captures.clone();
                captured[2 * group] = at;
                captured[2 * group + 1] = end;
                return with(captured, attempt, end, rest);
            });
        }
    }

    /** Only the body's first match is tried. */
    record Atomic(PatternNode body) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            int[] before = attempt.captures;
            int[] reached = new int[1];
            if (body.match(attempt, at, end -> (reached[0] = end) >= 0) && rest.test(reached[0])) {
                return true;
            }
            attempt.captures = before;
            return false;
        }
    }

    record Look(PatternNode body, boolean behind, boolean negated) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            int[] before = attempt.captures;
            boolean found = false;
            for (int start = behind ? 0 : at; start <= at && !found; start++) {
                attempt.step();
                found = body.match(attempt, start, end -> !behind || end == at);
            }
            if (found != negated && rest.test(at)) {
                return true;
            }
            attempt.captures = before;
            return false;
        }
    }

    /** What a group has captured, again. {@code sameAs} gives the bytes that count as one, as with the option i. */
    record BackReference(IntSupplier group, IntFunction<BitSet> sameAs) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            int start = attempt.captures[2 * group.getAsInt()];
            int length = attempt.captures[2 * group.getAsInt() + 1] - start;
            if (start < 0 || at + length > attempt.name.length()) {
                return false;
            }
            for (int i = 0; i < length; i++) {
                if (!sameAs.apply(attempt.byteAt(start + i)).get(attempt.byteAt(at + i))) {
                    return false;
                }
            }
            return rest.test(at + length);
        }
    }

    /** Another group's pattern, whose captures do not outlast it. */
    record Call(Supplier<PatternNode> group) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            attempt.step();
            int[] before = attempt.captures;
            return group.get().match(attempt, at, end -> with(before, attempt, end, rest));
        }
    }

    record Conditional(PatternNode condition, PatternNode yes, PatternNode no) implements PatternNode {
        @Override
        public boolean match(MatchAttempt attempt, int at, IntPredicate rest) {
            attempt.step();
            int[] before = attempt.captures;
            if ((condition.match(attempt, at, end -> true) ? yes : no).match(attempt, at, rest)) {
                return true;
            }
            attempt.captures = before;
            return false;
        }
    }

    private static boolean with(int[] captures, MatchAttempt attempt, int at, IntPredicate rest) {
        int[] before = attempt.captures;
        attempt.captures = captures;
        if (rest.test(at)) {
            return true;
        }
        attempt.captures = before;
        return false;
    }
}
