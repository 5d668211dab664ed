package mqsh.cli.driver;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;

/** The capability to manage exchanges and their bindings. Rows use the field names of RabbitMQ's management API. */
public interface ExchangeAdmin {
    List<JsonNode> list(boolean allVhosts);

    JsonNode show(String exchange);

    /** Exit 4 if the broker says that there is no such exchange. */
    void require(String exchange);

    /** Does nothing if the same exchange exists. */
    void create(ExchangeDefinition exchange);

    /** Whether it is known to be of a type that holds messages back. */
    boolean mayHoldMessages(String exchange);

    void delete(String exchange);

    void bind(Binding binding);

    /** Exit 4 if the broker shows that there is no such binding. */
    void unbind(Binding binding);
}
