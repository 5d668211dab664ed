package mqsh.cli.command.check;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code check} that concern the broker as a whole. */
final class BrokerExpectations {
    @Option(names = "--min-nodes", paramLabel = "N", description = "Fail if fewer nodes are running.")
    @Nullable
    Integer minNodes;

    @Option(
            names = "--min-version",
            paramLabel = "VERSION",
            description = "Fail if the broker is older than this version, such as 4.2.")
    @Nullable
    String minVersion;

    @Option(
            names = "--feature-flag",
            paramLabel = "NAME",
            description = "Fail unless RabbitMQ has this feature flag enabled.")
    List<String> featureFlags = new ArrayList<>();

    @Option(
            names = "--listener",
            paramLabel = "PROTOCOL|PORT",
            description = "Fail unless RabbitMQ listens for this, such as mqtt or 5671.")
    List<String> listeners = new ArrayList<>();

    @Option(
            names = "--min-certificate-days",
            paramLabel = "N",
            description = "Fail if a certificate of RabbitMQ's expires within N days.")
    @Nullable
    Integer minCertificateDays;

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "Fail if the whole broker has more connections.")
    @Nullable
    Long maxConnections;

    @Option(names = "--max-queues", paramLabel = "N", description = "Fail if the whole broker has more queues.")
    @Nullable
    Long maxQueues;

    @Option(
            names = "--max-total-messages",
            paramLabel = "N",
            description = "Fail if the whole broker holds more messages.")
    @Nullable
    Long maxTotalMessages;

    /** The upper limits, by the name of the total that each applies to. */
    Map<String, Long> ceilings() {
        Map<String, @Nullable Long> ceilings = new TreeMap<>();
        ceilings.put("connections", maxConnections);
        ceilings.put("queues", maxQueues);
        ceilings.put("messages", maxTotalMessages);
        ceilings.values().removeIf(Objects::isNull);
        return ceilings;
    }

    /** The checks that these options ask for. Refuses an invalid value. */
    Set<Check.Step> steps() {
        requireCounts(minNodes, minCertificateDays, maxConnections, maxQueues, maxTotalMessages);
        if (minVersion != null && !minVersion.matches("\\d{1,6}(\\.\\d{1,6}){0,3}")) {
            throw new UsageException("--min-version takes a version such as 4.2 or 6.1.4, not '" + minVersion + "'");
        }
        if (!listeners.stream().allMatch(listener -> listener.matches("\\w[\\w./+-]*"))) {
            throw new UsageException("--listener takes a port, or a protocol such as amqp, amqp/ssl or mqtt");
        }
        Set<Check.Step> steps = EnumSet.noneOf(Check.Step.class);
        Map.of(
                        Check.Step.NODES,
                        minNodes != null,
                        Check.Step.VERSION,
                        minVersion != null,
                        Check.Step.FEATURE_FLAGS,
                        !featureFlags.isEmpty(),
                        Check.Step.LISTENERS,
                        !listeners.isEmpty(),
                        Check.Step.CERTIFICATES,
                        minCertificateDays != null,
                        Check.Step.TOTALS,
                        !ceilings().isEmpty())
                .forEach((step, asked) -> {
                    if (asked) {
                        steps.add(step);
                    }
                });
        return steps;
    }

    static void requireCounts(@Nullable Number... limits) {
        for (Number limit : limits) {
            if (limit != null && limit.longValue() < 0) {
                throw new UsageException("a limit must be 0 or more, not " + limit);
            }
        }
    }
}
