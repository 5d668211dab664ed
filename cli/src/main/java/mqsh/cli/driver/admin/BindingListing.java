package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The capability to show what routes to what. */
public interface BindingListing {
    /**
     * Rows with {@code source}, {@code destination}, {@code destination_type}, {@code routing_key} and {@code arguments},
     * narrowed to one source or one queue where those are given.
     */
    List<JsonNode> bindings(@Nullable String exchange, @Nullable String queue);

    /** The same in every virtual host, where the broker has such. */
    default List<JsonNode> bindingsEverywhere(@Nullable String exchange, @Nullable String queue) {
        return bindings(exchange, queue);
    }
}
