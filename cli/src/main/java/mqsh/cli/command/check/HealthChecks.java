package mqsh.cli.command.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static mqsh.cli.command.check.Check.Verdict.FAILED;
import static mqsh.cli.command.check.Check.Verdict.OK;
import static mqsh.cli.command.check.Check.Verdict.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.command.check.Check.Step;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.admin.Alarms;
import mqsh.cli.driver.admin.Health;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/** The checks of a broker's health that {@code check} and {@code doctor} share. One that the broker lacks is skipped. */
final class HealthChecks {
    /** The checks that run by default. */
    static final List<Step> USUAL = List.of(
            Step.PROTOCOL,
            Step.ALARMS,
            Step.SERVICE,
            Step.NODES,
            Step.PARTITIONS,
            Step.VHOSTS,
            Step.FEATURE_FLAGS,
            Step.SHOVELS,
            Step.FEDERATION);

    private final Broker broker;
    private final BrokerExpectations expected;
    private final boolean allVhosts;
    private @Nullable Health health;

    HealthChecks(Broker broker, BrokerExpectations expected, boolean allVhosts) {
        this.broker = broker;
        this.expected = expected;
        this.allVhosts = allVhosts;
    }

    static Optional<List<String>> alarmsOf(Broker broker, @Nullable Health health) {
        return (health instanceof Alarms alarms ? Optional.of(alarms) : broker.capability(Alarms.class))
                .map(Alarms::inEffect);
    }

    Check make(Step step) {
        return step.attempt(() -> {
            if (step == Step.PROTOCOL) {
                return protocol();
            }
            Health known = health == null ? RabbitMqHealth.orOwn(broker).orElse(null) : health;
            health = known;
            if (step == Step.ALARMS) {
                return alarms();
            }
            if (known == null) {
                return step.notReported();
            }
            return switch (step) {
                case NODES -> nodes(known.nodes());
                case VERSION -> version(known.overview());
                case TOTALS -> totals(known.overview());
                default ->
                    known instanceof RabbitMqHealth rabbit
                            ? new RabbitMqChecks(rabbit, expected, allVhosts).make(step)
                            : step.notReported();
            };
        });
    }

    /** The management API may answer while the broker's own port does not. */
    private Check protocol() {
        try {
            broker.identify();
            return Step.PROTOCOL.is(OK, broker.name() + " answers");
        } catch (RefusedException failure) {
            // A monitoring user needs no virtual host unless it names one, and the API checks the login.
            if (broker.capability(ManagementApi.class)
                    .filter(api -> api.vhost().equals("/"))
                    .isPresent()) {
                return Step.PROTOCOL.is(OK, broker.name() + " answers, though it does not let this login in");
            }
            throw failure;
        }
    }

    private Check alarms() {
        return alarmsOf(broker, health)
                .map(
                        alarms -> alarms.isEmpty()
                                ? Step.ALARMS.is(OK, "none is in effect")
                                : Step.ALARMS.is(
                                        FAILED,
                                        String.join("; ", alarms)
                                                + ". Publishers are held back until there is room: drain queues, or raise the limit"))
                .orElse(Step.ALARMS.notReported());
    }

    private Check nodes(List<JsonNode> nodes) {
        List<String> faults = new ArrayList<>();
        List<String> drained = new ArrayList<>();
        for (JsonNode node : nodes) {
            if (!node.path("running").asBoolean()) {
                faults.add(node.path("name").asText() + " is not running");
            } else if (node.path("being_drained").asBoolean()) {
                drained.add(node.path("name").asText() + " is in maintenance");
            }
        }
        int running = nodes.size() - faults.size();
        String count = Words.count(running, "node") + " running";
        if (running < requireNonNullElse(expected.minNodes, 1)) {
            faults.add(count + ", fewer than " + requireNonNullElse(expected.minNodes, 1));
        }
        return faults.isEmpty() && !drained.isEmpty()
                ? Step.NODES.is(WARNING, String.join(", ", drained))
                : Step.NODES.judge(faults, count);
    }

    private Check version(Health.Overview overview) {
        String said = overview.product() + " " + overview.version();
        if (numbers(overview.version()).length == 0) {
            throw new UnsupportedException("the broker gives its version as '" + overview.version() + "'");
        }
        String least = requireNonNull(expected.minVersion);
        return Arrays.compare(numbers(overview.version()), numbers(least)) < 0
                ? Step.VERSION.is(FAILED, said + " is older than " + least)
                : Step.VERSION.is(OK, said);
    }

    private static int[] numbers(String version) {
        return Stream.of(version.split("[^\\d.]", 2)[0].split("\\."))
                .takeWhile(part -> part.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    /** If the login sees only part of the broker, a total above the limit fails, but one below it proves nothing. */
    private Check totals(Health.Overview overview) {
        List<String> breaches = new ArrayList<>();
        List<String> within = new ArrayList<>();
        expected.ceilings().forEach((name, most) -> {
            JsonNode total = overview.totals().path(name);
            if (total.asLong() > most) {
                breaches.add(total + " " + name + ", more than " + most);
            } else if (total.isNumber()) {
                within.add(total + " " + name);
            }
        });
        if (breaches.isEmpty() && !overview.whole()) {
            throw new RefusedException(
                    "this login sees only its own share of the totals; the whole needs the tag monitoring");
        }
        if (breaches.isEmpty() && within.size() < expected.ceilings().size()) {
            throw new UnsupportedException(
                    "the broker's statistics lack a total, as when they are off or have just begun");
        }
        return Step.TOTALS.judge(breaches, String.join(", ", within));
    }
}
