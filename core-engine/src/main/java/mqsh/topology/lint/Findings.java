package mqsh.topology.lint;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import mqsh.topology.TopologyPhrases;

/** Collects the findings of one run. */
final class Findings {
    /** Each suggestion compares a name with all others, so a file with thousands of faults gets only so many. */
    private static final int MAX_SUGGESTIONS = 50;

    private final List<Finding> findings = new ArrayList<>();
    private final Lint.Speller speller;
    private final RabbitMqVersion version;
    private int suggestionsLeft = MAX_SUGGESTIONS;

    Findings(Lint.Speller speller, RabbitMqVersion version) {
        this.version = version;
        this.speller = speller;
    }

    <T> void add(Rule rule, Section<T> section, Item<T> item, String problem, String fix) {
        add(rule, rule.level(), section, item, problem, fix);
    }

    /** An error if this version refuses it, and advice if a later one will. */
    <T> void add(Rule rule, Section<T> section, Item<T> item, Refusal refusal, String fix) {
        boolean retired = refusal.from().isAtLeast(RabbitMqVersion.V4_0);
        if (refusal.holdsOn(version)) {
            add(retired ? Rule.REFUSED_BY_4 : rule, Rule.Level.REFUSED, section, item, refusal.problem(), fix);
        } else if (retired) {
            add(Rule.REFUSED_BY_4, section, item, refusal.problem(), fix);
        }
    }

    /** Unknown for another product, and for the embedded broker. */
    RabbitMqVersion version() {
        return version;
    }

    private <T> void add(Rule rule, Rule.Level level, Section<T> section, Item<T> item, String problem, String fix) {
        findings.add(new Finding(
                rule,
                level,
                item.position(),
                item.vhost(),
                TopologyPhrases.entry(section, item.value()),
                problem,
                fix));
    }

    /** The fix for a name that does not exist: it suggests a similar known name, if any, and then {@code otherwise}. */
    String respell(String name, Supplier<Collection<String>> known, String otherwise) {
        if (suggestionsLeft-- <= 0) {
            return otherwise;
        }
        return speller.closest(name, known.get())
                .map(near -> "if '" + near + "' is meant, correct the name; else " + otherwise)
                .orElse(otherwise);
    }

    List<Finding> inFileOrder() {
        findings.sort(
                Comparator.comparingInt((Finding finding) -> finding.position().line())
                        .thenComparingInt(finding -> finding.position().column()));
        return findings;
    }
}
