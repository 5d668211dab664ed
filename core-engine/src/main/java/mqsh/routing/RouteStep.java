package mqsh.routing;

import mqsh.model.entity.Binding;
import org.jspecify.annotations.Nullable;

/** One step of a route: along a binding or, where that is null, to an alternate exchange. */
public record RouteStep(
        String source,
        String destination,
        boolean toExchange,
        @Nullable Binding binding) {}
