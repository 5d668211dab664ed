package mqsh.cli.support;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;

/** Finds what a mistyped name was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** {@code Did you mean 'orders'?}, or the empty string when nothing is near. */
    public static String didYouMean(String typed, Collection<String> known) {
        return closest(typed, known).map(name -> "Did you mean '" + name + "'?").orElse("");
    }

    /** The error for a missing name, with a suggestion. {@code place} is a phrase such as {@code on local}. */
    public static Failure missing(String kind, String name, String place, Collection<String> known) {
        return new NotFoundException("no " + kind + " '" + name + "' " + place).and(didYouMean(name, known));
    }

    public static Optional<String> closest(String typed, Collection<String> known) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        int best = Math.min(3, Math.max(1, wanted.length() / 3)) + 1;
        String closest = null;
        for (String name : known) {
            if (!name.isEmpty() && !name.equals(typed) && Math.abs(name.length() - wanted.length()) < best) {
                int edits = edits(wanted, name.toLowerCase(Locale.ROOT));
                if (edits < best) {
                    best = edits;
                    closest = name;
                }
            }
        }
        return Optional.ofNullable(closest);
    }

    /** Insertions, deletions, substitutions and swaps of neighbours, in O(a × b). */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int substitution = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(substitution, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
