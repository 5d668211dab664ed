package mqsh.topology.route;

import mqsh.model.entity.Binding;
import org.jspecify.annotations.Nullable;

/** One step of a message, from an exchange to a queue or to another exchange. */
public record Hop(
        String from,
        String to,
        boolean toExchange,
        @Nullable Binding binding) {
    static Hop along(Binding binding) {
        return new Hop(binding.source(), binding.destination(), binding.toExchange(), binding);
    }

    static Hop toAlternate(String from, String alternate) {
        return new Hop(from, alternate, true, null);
    }
}
