package mqsh.bench;

import java.util.Locale;

/** One line of the results: mqsh's figure beside a peer's from the same run. A ratio above 1 is in mqsh's favour. */
record Row(String work, Unit unit, double ours, String peerName, double peers, String target) {
    static final String HEADING = "| Work | mqsh | Peer | Ratio | Target |\n|---|---|---|---|---|";

    enum Unit {
        PER_SECOND("%,.0f/s"),
        MILLIS("%,.0f ms"),
        FINE_MILLIS("%,.1f ms"),
        NANOS("%,.0f ns"),
        MEGABYTES("%,.0f MB");

        private final String pattern;

        Unit(String pattern) {
            this.pattern = pattern;
        }

        String format(double value) {
            return String.format(Locale.ROOT, pattern, value);
        }
    }

    /** A figure that is held against a limit, and not against a peer. */
    static Row alone(String work, Unit unit, double ours, String target) {
        return new Row(work, unit, ours, "", Double.NaN, target);
    }

    void print() {
        double ratio = unit == Unit.PER_SECOND ? ours / peers : peers / ours;
        String comparison = peerName.isEmpty()
                ? "|"
                : String.format(Locale.ROOT, "%s %s | %.2fx", peerName, unit.format(peers), ratio);
        System.out.println("| " + work + " | " + unit.format(ours) + " | " + comparison + " | " + target + " |");
    }
}
