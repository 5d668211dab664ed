package mqsh.cli.command.topology;

import java.util.List;
import mqsh.model.Definitions;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.policy.Policy;
import mqsh.topology.diff.Change;

/**
 * Recognises what Amazon MQ adds to a broker's definitions by itself, so that it does not count as a difference from a
 * file.
 */
final class AmazonMq {
    private static final List<String> MIRRORING = List.of("ha-mode", "ha-sync-mode");

    private AmazonMq() {}

    /** Whether the broker is Amazon MQ's, which puts its own policies and user on every broker. */
    static boolean manages(Definitions current) {
        return List.of(Section.POLICIES, Section.OPERATOR_POLICIES, Section.USERS).stream()
                .anyMatch(section -> hasOwnEntry(section, current));
    }

    static <T> boolean owns(Change<T> change) {
        return owns(change.section(), change.item());
    }

    /** Whether the broker's policy is the file's, but for the mirroring that Amazon MQ adds to each on a cluster. */
    static boolean isOnlyMirroring(Change<?> change) {
        Item<?> replaced = change.replaced();
        if (replaced == null
                || !(replaced.value() instanceof Policy live)
                || !(change.item().value() instanceof Policy wanted)) {
            return false;
        }
        var completed = wanted.definition().toBuilder();
        MIRRORING.stream()
                .filter(key -> wanted.definition().get(key) == null)
                .forEach(key -> completed.put(key, live.definition().get(key)));
        return live.equals(
                new Policy(wanted.name(), wanted.pattern(), wanted.applyTo(), wanted.priority(), completed.build()));
    }

    private static <T> boolean hasOwnEntry(Section<T> section, Definitions current) {
        return current.items(section).stream().anyMatch(item -> owns(section, item));
    }

    private static <T> boolean owns(Section<T> section, Item<T> item) {
        return (item.value() instanceof Policy || Section.ACCESS.contains(section))
                && section.namesOf(item.value())
                        .get(0)
                        .matches("AWS-DEFAULT-.*|.*-AWS-OWNED-DO-NOT-DELETE|default_operator_policy_AWS_managed");
    }
}
