package mqsh.broker.vhost;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import mqsh.broker.error.BrokerException;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.error.Resource;
import mqsh.broker.service.DefinitionCatalog.Kind;
import mqsh.broker.service.Quota;
import mqsh.model.InvalidValueException;
import mqsh.model.Utf8;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.queue.MessageQueue;

/** The bindings of a virtual host. The default exchange's implicit ones are not listed. */
public final class Bindings {
    private final VirtualHost vhost;

    Bindings(VirtualHost vhost) {
        this.vhost = vhost;
    }

    public List<Binding> from(String exchange) {
        return List.copyOf(vhost.router.bindingsFrom(exchange));
    }

    public List<Binding> toQueue(String queue) {
        return List.copyOf(vhost.router.bindingsToQueue(queue));
    }

    public List<Binding> toExchange(String exchange) {
        return List.copyOf(vhost.router.bindingsToExchange(exchange));
    }

    public boolean contains(Binding binding) {
        return vhost.router.bindingsFrom(binding.source()).contains(binding);
    }

    /** Adding a binding that exists succeeds. */
    public void add(Binding binding) {
        refuseDefaultExchange(binding);
        vhost.exchanges().get(binding.source());
        if (!hasBothEnds(binding)) {
            throw new Resource(binding.destinationType(), binding.destination(), vhost.name()).notFound();
        }
        if (!Utf8.fitsShortString(binding.routingKey())) {
            throw ReplyCode.PRECONDITION_FAILED.because("a binding key may be at most 255 bytes long");
        }
        if (vhost.router.bindingsFrom(binding.source()).contains(binding)) {
            return;
        }
        long bytes = Quota.bytesOf(binding);
        vhost.services.definitionQuota.check(
                bytes,
                ReplyCode.PRECONDITION_FAILED,
                () -> "bind '" + binding.destination() + "' to '" + binding.source() + "'");
        try {
            // Interned names are shared by their bindings, and compared by reference on each publish.
            vhost.router.bind(new Binding(
                    binding.source().intern(),
                    binding.destination().intern(),
                    binding.toExchange(),
                    binding.routingKey(),
                    binding.arguments()));
            if (!leadsToExclusiveQueue(binding)) {
                vhost.services.catalog.put(Kind.BINDING, vhost.name(), binding.toTable());
            }
            vhost.services.definitionQuota.add(bytes);
        } catch (InvalidValueException e) {
            throw ReplyCode.PRECONDITION_FAILED.because(e.getMessage());
        } catch (BrokerException e) {
            vhost.router.unbind(binding);
            throw e;
        }
    }

    /** Returns whether the binding existed. An auto-delete exchange is deleted with its last binding. */
    public boolean remove(Binding binding) {
        refuseDefaultExchange(binding);
        if (!vhost.router.unbind(binding)) {
            return false;
        }
        forget(List.of(binding));
        ExchangeDefinition source = vhost.exchanges().get(binding.source());
        if (source.autoDelete() && vhost.router.bindingsFrom(source.name()).isEmpty()) {
            vhost.exchanges().remove(source);
        }
        return true;
    }

    void removeAll(Collection<Binding> bindings) {
        List.copyOf(bindings).forEach(this::remove);
    }

    /** Removes the bindings from the journal and the quota. */
    void forget(Collection<Binding> bindings) {
        for (Binding binding : bindings) {
            vhost.services.catalog.remove(Kind.BINDING, vhost.name(), binding.toTable());
            vhost.services.definitionQuota.remove(Quota.bytesOf(binding));
        }
        vhost.services.alarm.routesChanged();
    }

    public boolean isDurable(Binding binding) {
        if (!hasBothEnds(binding) || !vhost.exchanges().get(binding.source()).durable()) {
            return false;
        }
        return binding.toExchange()
                ? vhost.exchanges().get(binding.destination()).durable()
                : requireNonNull(vhost.queues().find(binding.destination()))
                        .definition()
                        .durable();
    }

    public boolean hasBothEnds(Binding binding) {
        Object destination = binding.toExchange()
                ? vhost.exchanges().find(binding.destination())
                : vhost.queues().find(binding.destination());
        return destination != null && vhost.exchanges().find(binding.source()) != null;
    }

    private boolean leadsToExclusiveQueue(Binding binding) {
        MessageQueue queue = binding.toExchange() ? null : vhost.queues().find(binding.destination());
        return queue != null && queue.definition().exclusive();
    }

    public static void refuseDefaultExchange(Binding binding) {
        Exchanges.refuseDefault(binding.source());
        if (binding.toExchange()) {
            Exchanges.refuseDefault(binding.destination());
        }
    }
}
