package mqsh.cli.driver.amqp;

import static mqsh.cli.driver.management.ManagementApi.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mqsh.cli.driver.admin.BindingListing;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.support.Suggestions;
import mqsh.cli.support.Words;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import org.jspecify.annotations.Nullable;

/** Exchanges and bindings: changed over AMQP, listed through the management API. */
record AmqpExchanges(AmqpBroker broker) implements ExchangeAdmin, BindingListing {
    @Override
    public List<JsonNode> list(boolean allVhosts) {
        ManagementApi api = broker.api();
        return api.list(allVhosts ? "exchanges" : path("exchanges", api.vhost()));
    }

    @Override
    public JsonNode show(String exchange) {
        ManagementApi api = broker.api();
        return api.find(path("exchanges", api.vhost(), exchange.isEmpty() ? "amq.default" : exchange))
                .orElseThrow(() -> broker.missingExchange(exchange));
    }

    @Override
    public void require(String exchange) {
        broker.requireExchange(exchange);
    }

    @Override
    public void create(ExchangeDefinition exchange) {
        broker.connections().call(channel -> channel.exchangeDeclare(exchange));
    }

    @Override
    public boolean mayHoldMessages(String exchange) {
        return broker.inspector()
                .exchange(exchange)
                .filter(found -> found.type().equals(ExchangeType.DELAYED))
                .isPresent();
    }

    @Override
    public void delete(String exchange) {
        broker.requireExchange(exchange);
        broker.connections().call(channel -> channel.exchangeDelete(exchange));
    }

    @Override
    public void bind(Binding binding) {
        requireEnds(binding);
        broker.connections().call(channel -> channel.bind(binding));
    }

    @Override
    public void unbind(Binding binding) {
        requireEnds(binding);
        // AMQP reports success for a binding that is not there, so a mistyped key would pass unnoticed.
        broker.inspector().bindingsFrom(binding.source()).ifPresent(existing -> {
            List<Binding> between = existing.stream()
                    .filter(other -> other.destination().equals(binding.destination())
                            && other.toExchange() == binding.toExchange())
                    .toList();
            if (between.stream()
                    .noneMatch(other -> other.routingKey().equals(binding.routingKey())
                            && other.arguments()
                                    .toString()
                                    .equals(binding.arguments().toString()))) {
                throw new NotFoundException("no binding from '" + binding.source() + "' to '" + binding.destination()
                                + "' with key '" + binding.routingKey() + "' and "
                                + (binding.arguments().isEmpty() ? "no headers" : "those headers") + " on "
                                + broker.name())
                        .and(Suggestions.didYouMean(
                                binding.routingKey(),
                                between.stream().map(Binding::routingKey).toList()))
                        .and("See: mqsh bindings -e " + Words.shellWord(binding.source()));
            }
        });
        broker.connections().call(channel -> channel.unbind(binding));
    }

    @Override
    public List<JsonNode> bindings(@Nullable String exchange, @Nullable String queue) {
        ManagementApi api = broker.api();
        if (exchange != null) {
            show(exchange);
        }
        if (queue != null
                && api.find(path("queues", api.vhost(), queue) + "?disable_stats=true")
                        .isEmpty()) {
            throw broker.missingQueue(queue);
        }
        String listing = path("bindings", api.vhost());
        if (queue != null) {
            listing = path("queues", api.vhost(), queue, "bindings");
        } else if (exchange != null && !exchange.isEmpty()) {
            listing = path("exchanges", api.vhost(), exchange, "bindings", "source");
        }
        return api.get(listing)
                .valueStream()
                .filter(row -> exchange == null || row.path("source").asText().equals(exchange))
                .toList();
    }

    @Override
    public List<JsonNode> bindingsEverywhere(@Nullable String exchange, @Nullable String queue) {
        return broker.api()
                .get("bindings")
                .valueStream()
                .filter(row -> exchange == null || row.path("source").asText().equals(exchange))
                .filter(row -> queue == null
                        || (row.path("destination").asText().equals(queue)
                                && row.path("destination_type").asText().equals("queue")))
                .toList();
    }

    private void requireEnds(Binding binding) {
        broker.requireExchange(binding.source());
        if (binding.toExchange()) {
            broker.requireExchange(binding.destination());
        } else {
            broker.requireQueue(binding.destination());
        }
    }
}
