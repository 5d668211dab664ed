package mqsh.routing;

import java.util.List;

/** Finds the cheapest edits of words that would make a routing key fit a binding key, in O(words x words). */
final class KeyAlignment {
    private static final int WORD_GAP = 8;

    private final List<String> pattern;
    private final List<String> key;
    private final boolean wildcards;
    /** At [p][k], the cost of fitting the key from word k on to the pattern from word p on. */
    private final int[][] cost;

    KeyAlignment(String bindingKey, String routingKey, boolean wildcards) {
        this.pattern = TopicMatcher.words(bindingKey);
        this.key = TopicMatcher.words(routingKey);
        this.wildcards = wildcards;
        this.cost = new int[pattern.size() + 1][key.size() + 1];
        for (int p = pattern.size(); p >= 0; p--) {
            for (int k = key.size(); k >= 0; k--) {
                if (p < pattern.size() || k < key.size()) {
                    cost[p][k] = Math.min(pairing(p, k), Math.min(skippingPattern(p, k), skippingKey(p, k)));
                }
            }
        }
    }

    /** From 0 for equal words to {@link Mismatch#UNRELATED}, by how much of their start and end they share. */
    static int distance(String wanted, String actual) {
        if (wanted.equalsIgnoreCase(actual)) {
            return wanted.equals(actual) ? 0 : 1;
        }
        int shorter = Math.min(wanted.length(), actual.length());
        int shared = 0;
        while (shared < shorter && wanted.charAt(shared) == actual.charAt(shared)) {
            shared++;
        }
        for (int back = 1;
                shared < shorter && wanted.charAt(wanted.length() - back) == actual.charAt(actual.length() - back);
                back++) {
            shared++;
        }
        return Mismatch.UNRELATED - (Mismatch.UNRELATED - 1) * shared / Math.max(wanted.length(), actual.length());
    }

    /** Describes the first edit as the reason why the key does not match. */
    Mismatch mismatch() {
        int p = 0;
        int k = 0;
        while (cost[p][k] > 0) {
            int left = cost[p][k];
            if (left == pairing(p, k)) {
                if (left > cost[p + 1][k + 1]) {
                    return because(word(k) + " is '" + key.get(k) + "', not '" + pattern.get(p) + "'" + hint(p, k));
                }
                p++;
                k++;
            } else if (left == skippingPattern(p, k)) {
                if (!is(p, "#")) {
                    String wanted = is(p, "*") ? "one more word for '*'" : "'" + pattern.get(p) + "'";
                    return because(
                            k < key.size()
                                    ? "the key lacks " + wanted + " before '" + key.get(k) + "'"
                                    : "the key ends where the binding wants " + wanted + hint(p, k));
                }
                p++;
            } else if (is(p, "#")) {
                k++;
            } else {
                String star = is(p - 1, "*") || is(p, "*") ? " ('*' stands for exactly one word)" : "";
                return because("word " + (k + 1) + ", '" + key.get(k) + "', is one too many" + star);
            }
        }
        return because("the key fits");
    }

    private Mismatch because(String reason) {
        return new Mismatch(cost[0][0], reason);
    }

    private String word(int k) {
        return key.size() == 1 && pattern.size() == 1 ? "the key" : "word " + (k + 1);
    }

    private String hint(int p, int k) {
        String wanted = pattern.get(p);
        if (wanted.contains("*") || wanted.contains("#")) {
            return !wildcards
                    ? " (a direct exchange has no wildcards)"
                    : is(p, "*") ? "" : " (a wildcard must be a whole word)";
        }
        return k < key.size() && wanted.equalsIgnoreCase(key.get(k)) ? " (case counts)" : "";
    }

    private int pairing(int p, int k) {
        if (p == pattern.size() || k == key.size() || is(p, "#")) {
            return Integer.MAX_VALUE;
        }
        return cost[p + 1][k + 1] + (is(p, "*") ? 0 : distance(pattern.get(p), key.get(k)));
    }

    private int skippingPattern(int p, int k) {
        return p == pattern.size() ? Integer.MAX_VALUE : cost[p + 1][k] + (is(p, "#") ? 0 : WORD_GAP);
    }

    private int skippingKey(int p, int k) {
        return k == key.size() ? Integer.MAX_VALUE : cost[p][k + 1] + (is(p, "#") ? 0 : WORD_GAP);
    }

    private boolean is(int p, String wildcard) {
        return wildcards && p >= 0 && p < pattern.size() && pattern.get(p).equals(wildcard);
    }
}
