package mqsh.routing;

import java.util.List;

/**
 * Where a message goes from an exchange.
 *
 * @param queues their names, each once
 * @param delayedAt the delayed-message exchanges that keep it for now, to route it on when it is due
 */
public record RoutingResult(List<String> queues, List<String> delayedAt) {}
