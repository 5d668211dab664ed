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

/** What {@code check} is told to expect of the broker as a whole. */
final class BrokerExpectations {
    @Option(names = "--min-nodes", paramLabel = "N", description = "At least this many nodes are running.")
    @Nullable
    Integer minNodes;

    @Option(
            names = "--min-version",
            paramLabel = "VERSION",
            description = "The broker is at least this version, such as 4.2.")
    @Nullable
    String minVersion;

    @Option(
            names = "--feature-flag",
            paramLabel = "NAME",
            description = "RabbitMQ has this feature flag enabled. May be repeated.")
    List<String> featureFlags = new ArrayList<>();

    @Option(
            names = "--listener",
            paramLabel = "PROTOCOL|PORT",
            description = "RabbitMQ listens for this, such as mqtt or 5671. May be repeated.")
    List<String> listeners = new ArrayList<>();

    @Option(
            names = "--min-certificate-days",
            paramLabel = "N",
            description = "No certificate of RabbitMQ's listeners expires within this many days.")
    @Nullable
    Integer minCertificateDays;

    @Option(
            names = "--max-connections",
            paramLabel = "N",
            description = "The whole broker has at most this many connections.")
    @Nullable
    Long maxConnections;

    @Option(names = "--max-queues", paramLabel = "N", description = "The whole broker has at most this many queues.")
    @Nullable
    Long maxQueues;

    @Option(
            names = "--max-total-messages",
            paramLabel = "N",
            description = "The whole broker holds at most this many messages.")
    @Nullable
    Long maxTotalMessages;

    /** By the name of the total. */
    Map<String, Long> ceilings() {
        Map<String, @Nullable Long> ceilings = new TreeMap<>();
        ceilings.put("connections", maxConnections);
        ceilings.put("queues", maxQueues);
        ceilings.put("messages", maxTotalMessages);
        ceilings.values().removeIf(Objects::isNull);
        return ceilings;
    }

    /** The checks that these options ask for. Exit 2 for a value that makes no sense. */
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
