package mqsh.cli.driver.jms;

import java.util.List;
import java.util.function.Function;

/**
 * What one JMS provider does in its own way. Any thread may use its parts.
 *
 * @param capabilities makes the further ones, such as {@link mqsh.cli.driver.QueueAdmin}
 */
public record Vendor(
        Connector connector,
        JmsDialect dialect,
        Destinations destinations,
        Function<ConnectionPool, List<Object>> capabilities) {
    String name() {
        return connector.name();
    }
}
