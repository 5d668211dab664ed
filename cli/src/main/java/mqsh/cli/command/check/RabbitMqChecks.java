package mqsh.cli.command.check;

import static java.util.Objects.requireNonNull;
import static mqsh.cli.command.check.Check.Verdict.FAILED;
import static mqsh.cli.command.check.Check.Verdict.OK;
import static mqsh.cli.command.check.Check.Verdict.SKIPPED;
import static mqsh.cli.command.check.Check.Verdict.WARNING;
import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.command.check.Check.Step;
import mqsh.cli.driver.management.Forwarders;
import mqsh.cli.driver.management.RabbitMqHealth;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;
import mqsh.topology.TopologyPhrases;

/** The health checks that only RabbitMQ's management API can answer. */
record RabbitMqChecks(RabbitMqHealth health, BrokerExpectations expected, boolean allVhosts) {
    Check make(Step step) {
        return switch (step) {
            case SERVICE -> asked(step, List.of("ready-to-serve-clients"), "it is ready to serve clients");
            case PARTITIONS -> step.judge(health.partitions(), "there is none");
            case VHOSTS -> vhosts();
            case FEATURE_FLAGS -> featureFlags();
            case SHOVELS -> forwarders(step, Forwarders.Kind.SHOVEL, "shovel");
            case FEDERATION -> forwarders(step, Forwarders.Kind.FEDERATION, "link");
            case QUORUM_CRITICAL ->
                asked(step, List.of("node-is-quorum-critical"), "no queue needs this node for its majority");
            case LISTENERS ->
                asked(
                        step,
                        expected.listeners.stream()
                                .map(listener -> path(
                                        listener.matches("\\d+") ? "port-listener" : "protocol-listener", listener))
                                .toList(),
                        "it listens for " + String.join(", ", expected.listeners));
            case CERTIFICATES ->
                asked(
                        step,
                        List.of("certificate-expiration/" + expected.minCertificateDays + "/days"),
                        "none expires within " + expected.minCertificateDays + " days");
            default -> throw new IllegalArgumentException(step.toString());
        };
    }

    /** Runs RabbitMQ's own health checks, which cover only the node that answers. */
    private Check asked(Step step, List<String> checks, String passed) {
        List<String> breaches = new ArrayList<>();
        for (String check : checks) {
            JsonNode answer = answerTo(check).orElse(null);
            if (answer == null) {
                return absent(step);
            }
            if (!answer.path("status").asText().equals("ok")) {
                breaches.add(answer.path("reason").asText("it failed") + named(answer));
            }
        }
        return step.judge(breaches, passed);
    }

    private Optional<JsonNode> answerTo(String check) {
        try {
            return Optional.of(health.api().health(check));
        } catch (NotFoundException failure) {
            return Optional.empty();
        }
    }

    private Check absent(Step step) {
        return step.is(SKIPPED, health.api().identity() + " has no such check");
    }

    private static String named(JsonNode answer) {
        List<String> names = new ArrayList<>(answer.path("queues").findValuesAsText("name"));
        answer.path("expired")
                .forEach(listener -> names.add(listener.path("certfile").asText() + " "
                        + listener.path("certfile_expires_on").path(0).asText()));
        JsonNode missing = answer.path("missing");
        (missing.isArray() ? missing.valueStream() : Stream.of(missing))
                .filter(JsonNode::isValueNode)
                .forEach(name -> names.add(name.asText()));
        return names.isEmpty() ? "" : ": " + TopologyPhrases.some(new LinkedHashSet<>(names), 5);
    }

    /**
     * A virtual host is down for a moment while it is created or deleted, so any but the chosen one is only a warning.
     */
    private Check vhosts() {
        JsonNode answer = answerTo("virtual-hosts").orElse(null);
        if (answer == null) {
            return absent(Step.VHOSTS);
        }
        if (answer.path("status").asText().equals("ok")) {
            return Step.VHOSTS.is(OK, "all are running");
        }
        List<String> down =
                answer.path("virtual-hosts").valueStream().map(JsonNode::asText).toList();
        return Step.VHOSTS.is(
                allVhosts || down.isEmpty() || down.contains(health.api().vhost()) ? FAILED : WARNING,
                "not running: " + TopologyPhrases.quoted(down, 10));
    }

    private Check featureFlags() {
        List<JsonNode> flags;
        try {
            flags = health.featureFlags();
        } catch (NotFoundException failure) {
            return absent(Step.FEATURE_FLAGS);
        }
        List<String> enabled = Json.texts(
                flags.stream()
                        .filter(flag -> flag.path("state").asText().equals("enabled"))
                        .toList(),
                "name");
        List<String> breaches = expected.featureFlags.stream()
                .filter(name -> !enabled.contains(name))
                .map(name -> "'" + name + "' is not enabled")
                .toList();
        List<String> lacking = RabbitMqHealth.lacking(flags);
        return breaches.isEmpty() && !lacking.isEmpty()
                ? Step.FEATURE_FLAGS.is(
                        WARNING,
                        "not enabled: " + TopologyPhrases.some(lacking, 10)
                                + ". An upgrade may need them: mqsh feature enable --all")
                : Step.FEATURE_FLAGS.judge(breaches, "every stable one is enabled");
    }

    private Check forwarders(Step step, Forwarders.Kind kind, String noun) {
        Forwarders forwarders = new Forwarders(health.api(), kind);
        // Without the plugin there is nothing to see, whether or not the login may enter the virtual host.
        Forwarders.Survey survey = forwarders.survey(true);
        if (survey.states() == Forwarders.Visibility.NEEDS_PLUGIN
                && survey.rows().isEmpty()
                && !runs(kind.plugin())) {
            return step.is(SKIPPED, "the broker has no plugin for them");
        }
        if (survey.states() != Forwarders.Visibility.SEEN) {
            throw forwarders.whyHidden(survey.states());
        }
        List<JsonNode> rows = survey.rows().stream()
                .filter(row -> allVhosts
                        || List.of("", health.api().vhost())
                                .contains(row.path("vhost").asText()))
                .filter(row -> !row.path("state").asText().equals("unused"))
                .toList();
        Map<Boolean, List<JsonNode>> silent = rows.stream()
                .filter(row -> !Forwarders.isRunning(row))
                .collect(Collectors.partitioningBy(
                        row -> row.path("state").asText().equals(Forwarders.UNKNOWN)));
        List<String> breaches =
                requireNonNull(silent.get(false)).stream().map(this::described).toList();
        if (breaches.isEmpty()) {
            health.requireSightOf(allVhosts);
            for (JsonNode row : requireNonNull(silent.get(true))) {
                return step.hiddenBy(new RefusedException(
                        "the broker gives no state of '" + row.path("name").asText()
                                + "': it has not started, or this login has no permissions in virtual host '"
                                + row.path("vhost").asText() + "'"));
            }
        }
        return step.judge(
                breaches,
                rows.isEmpty()
                        ? "there is none"
                                + (allVhosts
                                        ? ""
                                        : " in virtual host '" + health.api().vhost() + "'")
                        : Words.count(rows.size(), noun) + " running");
    }

    private String described(JsonNode row) {
        String federated = row.path("exchange").asText(row.path("queue").asText());
        return "'" + row.path("name").asText() + "'" + (federated.isEmpty() ? "" : " for '" + federated + "'")
                + (allVhosts ? " in '" + row.path("vhost").asText() + "'" : "") + ": " + Forwarders.stateOf(row);
    }

    /** Whether a node has the plugin enabled. False if the login may not list the nodes. */
    private boolean runs(String plugin) {
        return health.api().findIfAllowed("nodes?columns=enabled_plugins").stream()
                .flatMap(JsonNode::valueStream)
                .flatMap(node -> node.path("enabled_plugins").valueStream())
                .anyMatch(name -> name.asText().equals(plugin));
    }
}
