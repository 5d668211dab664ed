package mqsh.cli.command.topology;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Words;
import mqsh.model.Envelope;
import mqsh.model.policy.QueueSettings;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.forward.Forwarding;
import mqsh.topology.forward.Forwardings;
import mqsh.topology.route.DeadLetter;
import mqsh.topology.route.Explanation;
import mqsh.topology.route.Miss;
import mqsh.topology.route.RouteWords;
import mqsh.topology.route.Trace;

/** The output of {@code route} as text. */
final class RouteReport {
    private static final int MAX_PATHS = 5;
    private static final int MAX_NAMES = 8;
    /** Dead letters are followed through this many further queues. */
    private static final int MAX_ONWARD = 6;

    private final Explanation explanation;
    private final Trace trace;
    private final Topology topology;
    private final Forwardings forwardings;
    private final Output out;

    RouteReport(Explanation explanation, Forwardings forwardings, Output out) {
        this.forwardings = forwardings;
        this.explanation = explanation;
        this.trace = explanation.trace();
        this.topology = trace.topology();
        this.out = out;
    }

    void print() {
        String asked = explanation.asked();
        if (asked == null || trace.possibleQueues().contains(asked)) {
            printRoute();
        } else {
            heading(
                    Style.RED,
                    (trace.unknown().isEmpty() ? "Does not reach '" : "Is not known to reach '") + asked + "':");
            if (explanation.misses().isEmpty()) {
                line(1, "no binding leads to it; only the default exchange does, with the key '" + asked + "'");
            }
            printMisses();
            line(0, "It reaches " + outcome(trace) + ".");
        }
    }

    private void printRoute() {
        String asked = explanation.asked();
        if (!trace.queues().isEmpty()) {
            heading(
                    Style.BOLD,
                    "Reaches " + Words.count(trace.queues().size(), "queue")
                            + (asked == null
                                            || trace.queues().size() == 1
                                            || !trace.queues().contains(asked)
                                    ? ":"
                                    : ", among them:"));
            printQueues(trace.queues());
        }
        trace.oneOf().forEach((exchange, candidates) -> {
            heading(Style.BOLD, "Reaches one of these, as the hash of exchange '" + exchange + "' decides:");
            printQueues(candidates);
        });
        trace.unknown()
                .forEach(exchange -> heading(
                        Style.YELLOW,
                        "Unknown beyond exchange '" + exchange + "', of type "
                                + Objects.requireNonNull(topology.exchange(exchange))
                                        .type() + "."));
        List<Forwarding> copies = forwardings.outOfExchanges(trace);
        if (!copies.isEmpty()) {
            heading(Style.BOLD, "Is carried on:");
            copies.forEach(copy -> line(
                    1,
                    "at " + TopologyPhrases.exchange(String.valueOf(copy.from().name())) + ", "
                            + copy.sentence(topology.vhost())));
        } else if (trace.isUnroutable()) {
            heading(Style.RED, "Reaches no queue.");
            explanation.deadEnds().forEach(end -> line(1, end));
            if (!explanation.misses().isEmpty()) {
                heading(Style.BOLD, "Near misses:");
                printMisses();
            }
        }
    }

    private void printQueues(Set<String> queues) {
        for (String queue : queues) {
            if (explanation.asked() != null && !queue.equals(explanation.asked())) {
                continue;
            }
            List<String> policies = RouteWords.policiesOf(topology, queue);
            out.line("  " + out.styled(Style.GREEN, queue)
                    + (policies.isEmpty()
                            ? ""
                            : out.styled(Style.DIM, " (policy " + TopologyPhrases.quoted(policies, 2) + ")")));
            List<String> paths = trace.pathsTo(queue).stream()
                    .map(path -> RouteWords.path(trace, path))
                    .toList();
            paths.stream().limit(MAX_PATHS).forEach(path -> line(2, path));
            if (paths.size() > MAX_PATHS) {
                line(2, "and " + (paths.size() - MAX_PATHS) + " more ways, with one copy in all");
            }
            forwardings.outOfQueue(queue).forEach(forwarding -> line(2, forwarding.sentence(topology.vhost())));
            printDeaths(queue, trace.envelope(), new HashSet<>(Set.of(queue)), 2);
        }
    }

    private void printDeaths(String queue, Envelope arrived, Set<String> passed, int depth) {
        QueueSettings settings = topology.settings(queue);
        List<DeadLetter> deaths = DeadLetter.of(topology, queue, arrived);
        String where = depth == 2 ? "" : "in '" + queue + "', ";
        if (deaths.isEmpty() && !topology.isStream(queue)) {
            faint(depth, where + when(DeadLetter.reasons(settings), settings) + ": dropped");
        }
        for (DeadLetter death : deaths) {
            Trace onward = death.onward();
            String policy = RouteWords.deadLetterPolicy(topology, queue);
            List<String> again =
                    onward.possibleQueues().stream().filter(passed::contains).toList();
            faint(
                    depth,
                    where + when(death.reasons(), settings) + ": to " + TopologyPhrases.exchange(onward.start())
                            + (policy == null ? "" : " (policy '" + policy + "')")
                            + " with key '" + onward.envelope().message().routingKey() + "', and so to "
                            + outcome(onward)
                            + (again.isEmpty() ? "" : " (a loop)"));
            forwardings
                    .outOf(onward)
                    .forEach(forwarding -> faint(
                            depth + 1,
                            "from '" + forwarding.from().name() + "', " + forwarding.sentence(topology.vhost())));
            for (String next : onward.queues()) {
                QueueSettings there = topology.settings(next);
                boolean movesOn =
                        there.deadLetterExchange() != null || there.messageTtlMillis() != QueueSettings.UNLIMITED;
                if (movesOn && passed.size() <= MAX_ONWARD && passed.add(next)) {
                    printDeaths(next, onward.envelope(), passed, depth + 1);
                }
            }
        }
    }

    private static String when(List<String> reasons, QueueSettings settings) {
        List<String> words = new ArrayList<>();
        for (String reason : reasons) {
            words.add(
                    switch (reason) {
                        case "expired" ->
                            settings.messageTtlMillis() == QueueSettings.UNLIMITED
                                    ? reason
                                    : "expired (after "
                                            + Durations.format(Duration.ofMillis(settings.messageTtlMillis())) + ")";
                        case "maxlen" -> "over the length limit";
                        case "delivery_limit" -> "returned more than " + Words.count(settings.deliveryLimit(), "time");
                        default -> reason;
                    });
        }
        String last = words.remove(words.size() - 1);
        return "if " + (words.isEmpty() ? last : String.join(", ", words) + " or " + last);
    }

    private static String outcome(Trace trace) {
        List<String> parts = new ArrayList<>();
        if (!trace.queues().isEmpty()) {
            parts.add(TopologyPhrases.quoted(trace.queues(), MAX_NAMES));
        }
        trace.oneOf()
                .values()
                .forEach(candidates -> parts.add("one of " + TopologyPhrases.quoted(candidates, MAX_NAMES)));
        if (!trace.unknown().isEmpty()) {
            parts.add("unknown queues beyond " + TopologyPhrases.quoted(trace.unknown(), MAX_NAMES));
        }
        if (parts.isEmpty()) {
            return trace.missing().isEmpty()
                    ? "no queue"
                    : "no queue, as there is no exchange " + TopologyPhrases.quoted(trace.missing(), MAX_NAMES);
        }
        return String.join("; ", parts);
    }

    private void printMisses() {
        for (Miss miss : explanation.misses()) {
            line(1, RouteWords.path(trace, List.of(miss.hop())));
            out.line("    " + out.styled(Style.YELLOW, miss.why().reason()));
        }
        if (explanation.furtherMisses() > 0) {
            faint(1, "and " + Words.count(explanation.furtherMisses(), "binding") + " further off");
        }
    }

    private void heading(Style style, String text) {
        out.line(out.styled(style, text));
    }

    private void line(int depth, String text) {
        out.line("  ".repeat(depth) + Escapes.line(text));
    }

    private void faint(int depth, String text) {
        out.line("  ".repeat(depth) + out.styled(Style.DIM, text));
    }
}
