package mqsh.cli.support;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.UsageException;

/** Durations as users write them: {@code 500ms}, {@code 5s}, {@code 2m}, {@code 1h}, {@code 7d}, {@code forever}. */
public final class Durations {
    /** A century, which still fits in a count of nanoseconds. */
    public static final Duration FOREVER = Duration.ofDays(36_500);

    private static final List<Unit> UNITS = List.of(
            new Unit("ms", 1),
            new Unit("s", 1_000),
            new Unit("m", 60_000),
            new Unit("h", 3_600_000),
            new Unit("d", 86_400_000));

    private record Unit(String suffix, long millis) {}

    private Durations() {}

    public static Duration parse(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        if (lower.equals("forever")) {
            return FOREVER;
        }
        if (lower.equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = Pattern.compile("(\\d+(?:\\.\\d+)?) ?([a-z]+)").matcher(lower);
        if (parts.matches()) {
            for (Unit unit : UNITS) {
                if (unit.suffix().equals(parts.group(2))) {
                    long millis = Math.round(Double.parseDouble(parts.group(1)) * unit.millis());
                    return Duration.ofMillis(Math.min(millis, FOREVER.toMillis()));
                }
            }
        }
        throw new UsageException(
                "'" + text + "' is not a duration. Give it a unit, as in 500ms, 5s, 2m, 1h, or write forever");
    }

    /** In the largest unit that fits at least twice or exactly, rounded down. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        Unit best = UNITS.get(0);
        for (Unit unit : UNITS) {
            if (millis >= 2 * unit.millis() || millis == unit.millis()) {
                best = unit;
            }
        }
        return duration.equals(FOREVER) ? "forever" : millis / best.millis() + best.suffix();
    }
}
