package mqsh.broker.vhost;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.Quota;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.store.Entry;
import org.jspecify.annotations.Nullable;

/** The exchanges of a virtual host. */
public final class Exchanges {
    private final VirtualHost vhost;
    private final ArrayDeque<ExchangeDefinition> leaving = new ArrayDeque<>();
    final Map<String, DelayedMessages> delayed = new HashMap<>();

    Exchanges(VirtualHost vhost) {
        this.vhost = vhost;
    }

    /** In no order. */
    public List<ExchangeDefinition> all() {
        return vhost.router.exchanges();
    }

    public @Nullable ExchangeDefinition find(String name) {
        return vhost.router.exchange(name);
    }

    public ExchangeDefinition get(String name) {
        ExchangeDefinition exchange = find(name);
        if (exchange == null) {
            throw vhost.exchangeResource(name).notFound();
        }
        return exchange;
    }

    /** Creates the exchange, or checks that the one of that name is equivalent. */
    public void declare(ExchangeDefinition definition) {
        Resource resource = vhost.exchangeResource(definition.name());
        if (ExchangeType.of(definition).isEmpty()) {
            throw ReplyCode.PRECONDITION_FAILED
                    .because(
                            definition.type().equals(ExchangeType.DELAYED)
                                    ? "Invalid argument, 'x-delayed-type' must be an existing exchange type"
                                    : "unknown exchange type '" + definition.type() + "'")
                    .as(BrokerException.Detail.UNKNOWN_EXCHANGE_TYPE);
        }
        refuseDefault(definition.name());
        ExchangeDefinition existing = find(definition.name());
        if (existing != null) {
            new RedeclarationCheck(resource).check(definition, existing);
            return;
        }
        if (definition.isReserved()) {
            throw resource.reserved();
        }
        resource.checkNameLength();
        FieldValue alternate = definition.arguments().get(ExchangeDefinition.ALTERNATE_EXCHANGE);
        if (alternate != null && !(alternate instanceof FieldValue.Text)) {
            throw ReplyCode.PRECONDITION_FAILED.because(
                    "invalid type '" + alternate.type().label() + "' for arg '" + ExchangeDefinition.ALTERNATE_EXCHANGE
                            + "' in " + resource);
        }
        create(definition);
    }

    /** Deleting an exchange that does not exist succeeds. */
    public void delete(String name, boolean ifUnused) {
        refuseDefault(name);
        if (name.startsWith("amq.")) {
            throw ReplyCode.ACCESS_REFUSED.because(
                    "deletion of system " + vhost.exchangeResource(name) + " not allowed");
        }
        if (ifUnused && !vhost.router.bindingsFrom(name).isEmpty()) {
            throw ReplyCode.PRECONDITION_FAILED.because(vhost.exchangeResource(name) + " in use");
        }
        ExchangeDefinition exchange = find(name);
        if (exchange != null) {
            remove(exchange);
        }
    }

    /** How many messages a delayed-message exchange is holding. */
    public int delayedCount(String name) {
        DelayedMessages held = delayed.get(name);
        return held == null ? 0 : held.size();
    }

    public void restore(ExchangeDefinition definition, List<Entry> entries) {
        create(definition);
        DelayedMessages held = delayed.get(definition.name());
        if (held != null) {
            entries.forEach(held::add);
        }
    }

    /**
     * Removing an exchange may remove a chain of auto-delete exchanges of any length, so this uses a queue instead of
     * recursion.
     */
    void remove(ExchangeDefinition exchange) {
        leaving.add(exchange);
        if (leaving.size() == 1) {
            try {
                for (; !leaving.isEmpty(); leaving.remove()) {
                    removeOne(leaving.element());
                }
            } finally {
                leaving.clear();
            }
        }
    }

    private void removeOne(ExchangeDefinition exchange) {
        String name = exchange.name();
        if (find(name) == null) {
            return;
        }
        vhost.services.definitionQuota.remove(exchange.isReserved() ? 0 : Quota.bytesOf(exchange));
        vhost.bindings().forget(vhost.router.bindingsFrom(name));
        vhost.router.removeExchange(name);
        vhost.bindings().removeAll(vhost.router.bindingsToExchange(name));
        vhost.services.catalog.remove(Kind.EXCHANGE, vhost.name(), exchange.toTable());
        DelayedMessages held = delayed.remove(name);
        if (held != null) {
            held.discard();
        }
    }

    public static void refuseDefault(String name) {
        if (name.isEmpty()) {
            throw ReplyCode.ACCESS_REFUSED.because("operation not permitted on the default exchange");
        }
    }

    private void create(ExchangeDefinition definition) {
        long bytes = Quota.bytesOf(definition);
        vhost.services.definitionQuota.check(
                bytes, ReplyCode.PRECONDITION_FAILED, () -> "declare " + vhost.exchangeResource(definition.name()));
        try {
            vhost.router.addExchange(definition);
            long id = vhost.services.catalog.put(Kind.EXCHANGE, vhost.name(), definition.toTable());
            vhost.services.definitionQuota.add(bytes);
            if (definition.type().equals(ExchangeType.DELAYED)) {
                delayed.put(definition.name(), new DelayedMessages(vhost, definition, id));
            }
        } catch (InvalidValueException e) {
            throw ReplyCode.PRECONDITION_FAILED.because(e.getMessage());
        } catch (BrokerException e) {
            vhost.router.removeExchange(definition.name());
            throw e;
        }
    }
}
