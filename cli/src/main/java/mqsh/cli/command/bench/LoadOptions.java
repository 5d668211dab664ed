package mqsh.cli.command.bench;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.driver.Destination;
import mqsh.cli.error.UsageException;
import mqsh.cli.load.LoadPlan;
import mqsh.cli.support.Durations;
import mqsh.model.MessageProperties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how much to send, and how fast. */
final class LoadOptions {
    private static final int MAX_BODY_BYTES = 128 << 20;
    private static final long IN_FLIGHT_MESSAGES = 10_000;
    private static final long IN_FLIGHT_BYTES = 16 << 20;
    private static final Duration MAX_DURATION = Duration.ofDays(30);

    @Option(
            names = "--publishers",
            paramLabel = "N",
            description = "How many publishers, each on its own connection (default: 1).")
    private int publishers = 1;

    @Option(
            names = "--consumers",
            paramLabel = "N",
            description = "How many consumers (default: 1). With 0, only sending is measured.")
    private int consumers = 1;

    @Option(
            names = "--size",
            paramLabel = "BYTES",
            description = "The size of each body, such as 1kB or 2MiB (default: 100).")
    private String size = "100";

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Send this many messages a second in total (default: no limit).")
    private double rate = Double.POSITIVE_INFINITY;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to send (default: 10s).")
    private @Nullable Duration duration;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Send this many messages, however long it takes.")
    private @Nullable Long count;

    @Option(
            names = "--in-flight",
            paramLabel = "N",
            description = "The most messages that may be sent and not yet received (default: 10000, or 16 MiB).")
    private @Nullable Long inFlight;

    @Option(names = "--transient", description = "Send messages that the broker need not write to disk.")
    private boolean transientMessages;

    LoadPlan plan(Destination destination) {
        int bodyBytes = (int) within("--size", bytes(size), LoadPlan.MIN_BODY_BYTES, MAX_BODY_BYTES);
        if (!(rate > 0)) {
            throw new UsageException("--rate must be more than 0");
        }
        Duration lasting = duration != null ? duration : count != null ? Durations.FOREVER : Duration.ofSeconds(10);
        if (lasting.isZero()) {
            throw new UsageException("--duration must be more than 0");
        }
        return new LoadPlan(
                destination,
                (int) within("--publishers", publishers, 1, LoadPlan.MAX_CLIENTS),
                (int) within("--consumers", consumers, 0, LoadPlan.MAX_CLIENTS),
                bodyBytes,
                MessageProperties.NONE.withPersistent(!transientMessages),
                rate,
                lasting.compareTo(MAX_DURATION) > 0 ? MAX_DURATION : lasting,
                count == null ? Long.MAX_VALUE : within("--count", count, 1, 1L << 40),
                inFlight == null
                        ? Math.max(2, Math.min(IN_FLIGHT_MESSAGES, IN_FLIGHT_BYTES / bodyBytes))
                        : within("--in-flight", inFlight, 1, Integer.MAX_VALUE));
    }

    private static long bytes(String text) {
        Matcher parts = Pattern.compile("(\\d{1,9}) ?(?:([km])(i?))?b?").matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new UsageException("'" + text + "' is not a size. Write it as 100, 1kB or 2MiB");
        }
        long step = "i".equals(parts.group(3)) ? 1024 : 1000;
        return Long.parseLong(parts.group(1))
                * (parts.group(2) == null ? 1 : parts.group(2).equals("k") ? step : step * step);
    }

    private static long within(String option, long value, long min, long max) {
        if (value < min || value > max) {
            throw new UsageException(option + " must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }
}
