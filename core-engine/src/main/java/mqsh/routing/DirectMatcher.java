package mqsh.routing;

import java.util.List;
import mqsh.model.Envelope;
import mqsh.model.entity.Binding;

/** Matches the bindings whose key equals one of the message's keys. */
final class DirectMatcher implements BindingMatcher {
    private final BindingIndex<String, Binding> byKey = new BindingIndex<>();

    @Override
    public void add(Binding binding) {
        byKey.add(binding.routingKey(), binding);
    }

    @Override
    public void remove(Binding binding) {
        byKey.remove(binding.routingKey(), binding);
    }

    @Override
    public boolean readsOnlyKeys() {
        return true;
    }

    @Override
    public void match(Envelope envelope, List<Binding> matches) {
        for (String key : envelope.keys()) {
            for (Binding binding : byKey.get(key)) {
                matches.add(binding);
            }
        }
    }
}
