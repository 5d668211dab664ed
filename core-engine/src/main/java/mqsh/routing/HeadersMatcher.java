package mqsh.routing;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.FieldTable;
import mqsh.model.FieldValue;
import mqsh.model.entity.Binding;
import mqsh.routing.HeaderRule.Condition;

/**
 * Looks bindings up by the message's headers instead of trying each. An "any" binding is filed under each of its
 * conditions; an "all" binding under its least crowded one, which must hold for it to match.
 */
final class HeadersMatcher implements BindingMatcher {
    private final Map<Binding, Filed> filed = new HashMap<>();
    private final BindingIndex<Condition, Filed> byCondition = new BindingIndex<>();
    private final Set<Binding> unconditional = new LinkedHashSet<>();

    /** Compared by identity, which is cheaper than comparing argument tables. */
    private static final class Filed {
        final Binding binding;
        final HeaderRule rule;
        final List<Condition> under;

        Filed(Binding binding, HeaderRule rule, List<Condition> under) {
            this.binding = binding;
            this.rule = rule;
            this.under = under;
        }
    }

    @Override
    public void add(Binding binding) {
        HeaderRule rule = HeaderRule.of(binding);
        if (rule.all() && rule.conditions().isEmpty()) {
            unconditional.add(binding);
            return;
        }
        Filed entry = new Filed(binding, rule, rule.all() ? leastCrowded(rule) : rule.conditions());
        filed.put(binding, entry);
        entry.under.forEach(condition -> byCondition.add(condition, entry));
    }

    private List<Condition> leastCrowded(HeaderRule rule) {
        Comparator<Condition> crowding =
                Comparator.comparingInt(condition -> byCondition.get(condition).size());
        return rule.conditions().stream().min(crowding).stream().toList();
    }

    @Override
    public void remove(Binding binding) {
        unconditional.remove(binding);
        Filed entry = filed.remove(binding);
        if (entry != null) {
            entry.under.forEach(condition -> byCondition.remove(condition, entry));
        }
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        matches.addAll(unconditional);
        FieldTable headers = envelope.message().properties().headers();
        headers.entries().forEach((name, value) -> {
            collect(new Condition(name, value.canonical()), headers, matches);
            collect(new Condition(name, FieldValue.None.VOID), headers, matches);
        });
    }

    private void collect(Condition met, FieldTable headers, List<Binding> matches) {
        for (Filed candidate : byCondition.get(met)) {
            if (candidate.rule.matches(headers)) {
                matches.add(candidate.binding);
            }
        }
    }
}
