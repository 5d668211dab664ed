package mqsh.cli.driver.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;

/** The capability to manage exchanges and their bindings. Rows use the field names of RabbitMQ's management API. */
public interface ExchangeAdmin {
    List<JsonNode> list(boolean allVhosts);

    JsonNode show(String exchange);

    /** Throws {@code NotFoundException} if the broker says that there is no such exchange. */
    void require(String exchange);

    /** Does nothing if the same exchange exists. */
    void create(ExchangeDefinition exchange);

    /** Whether the exchange is known to be of a type that stores messages, as a delayed-message exchange does. */
    boolean mayHoldMessages(String exchange);

    void delete(String exchange);

    void bind(Binding binding);

    /** Throws {@code NotFoundException} if the broker shows that there is no such binding. */
    void unbind(Binding binding);
}
