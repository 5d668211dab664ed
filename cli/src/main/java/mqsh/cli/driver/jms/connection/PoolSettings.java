package mqsh.cli.driver.jms.connection;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UnknownParameterException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Durations;

/**
 * The {@code pool.*} parameters of a URL.
 *
 * @param eager all connections are opened on first use, and not as they are needed
 * @param maxWait how long to wait when all are in use
 */
public record PoolSettings(int size, boolean eager, Duration maxWait) {
    private static final int MAX_SIZE = 1000;

    /** Parses the parameters, and removes them from the query. */
    public static PoolSettings takeFrom(Map<String, String> query) {
        String size = requireNonNullElse(query.remove("pool.size"), "32");
        String fill = requireNonNullElse(query.remove("pool.fill"), "lazy").toLowerCase(Locale.ROOT);
        String wait = requireNonNullElse(query.remove("pool.wait"), "10s");
        if (!size.matches("[1-9]\\d{0,3}") || Integer.parseInt(size) > MAX_SIZE) {
            throw new UsageException("pool.size must be from 1 to " + MAX_SIZE + ", not '" + size + "'");
        }
        if (!List.of("lazy", "eager").contains(fill)) {
            throw new UsageException("pool.fill must be lazy or eager, not '" + fill + "'");
        }
        for (String name : query.keySet()) {
            if (name.startsWith("pool.")) {
                throw new UnknownParameterException(name, List.of("pool.size", "pool.fill", "pool.wait"));
            }
        }
        try {
            return new PoolSettings(Integer.parseInt(size), fill.equals("eager"), Durations.parse(wait));
        } catch (Failure failure) {
            throw failure.at("pool.wait");
        }
    }
}
