package mqsh.routing;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;

/** Matches every binding. */
final class FanoutMatcher implements BindingMatcher {
    private final Set<Binding> bindings = new LinkedHashSet<>();

    @Override
    public void add(Binding binding) {
        bindings.add(binding);
    }

    @Override
    public void remove(Binding binding) {
        bindings.remove(binding);
    }

    @Override
    public boolean readsOnlyKeys() {
        return true;
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        matches.addAll(bindings);
    }
}
