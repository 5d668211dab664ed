package mqsh.server.page;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import mqsh.broker.error.ReplyCode;
import mqsh.broker.session.Client;
import mqsh.broker.session.Declarations;
import mqsh.broker.vhost.VirtualHost;
import mqsh.model.FieldTable;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.queue.MessageQueue;
import mqsh.topology.TopologyPhrases;
import org.jspecify.annotations.Nullable;

/**
 * Deletes a queue or an exchange, or removes a binding. The page first asks for the {@link #consequences} and shows them
 * to the user. If the user was told that no message would be lost, {@link #carryOut} refuses to destroy any.
 */
final class Removal {
    private static final int MAX_NAMES = 5;

    private final PageRequest request;
    private final VirtualHost vhost;
    private final String kind;
    private final Object target;
    private final Consumer<Declarations> change;
    private final Set<Binding> bindings = new HashSet<>();
    private final Set<String> exchanges = new TreeSet<>();
    private long queuedMessages;
    private long consumers;

    private Removal(PageRequest request, Client client) {
        this.request = request;
        this.vhost = client.vhost();
        Declarations declarations = client.declarations();
        if (request.call().query("queue") != null) {
            MessageQueue queue = declarations.readableQueue(request.text("queue"));
            kind = "queue";
            target = queue;
            change = as -> as.deleteQueue(queue.name(), false, false);
            // A stream's messages are ready without being held.
            queuedMessages = Math.max(queue.held(), queue.counts().ready());
            consumers = queue.counts().consumers();
            include(vhost.bindings().toQueue(queue.name()));
        } else if (request.call().query("exchange") != null) {
            ExchangeDefinition exchange = declarations.inspectExchange(request.text("exchange"));
            kind = "exchange";
            target = exchange;
            change = as -> as.deleteExchange(exchange.name(), false);
            exchanges.add(exchange.name());
            bindings.addAll(vhost.bindings().from(exchange.name()));
            include(vhost.bindings().toExchange(exchange.name()));
        } else {
            Binding binding = PageBindings.named(request, vhost);
            declarations.checkBindable(binding);
            kind = "binding";
            target = binding;
            change = as -> as.unbind(binding);
            include(List.of(binding));
        }
    }

    static Removal of(PageRequest request) {
        return request.asClient(client -> new Removal(request, client));
    }

    /** Changes nothing. */
    FieldTable consequences() {
        FieldTable.Builder answer = FieldTable.builder()
                .put("identity", Identities.of(target))
                .put("messages", queuedMessages)
                .put("delayed", delayedMessages())
                .put("consumers", consumers)
                .put("bindings", bindings.size());
        List<String> autoDeleted = exchanges.stream()
                .filter(name ->
                        !(target instanceof ExchangeDefinition own && own.name().equals(name)))
                .toList();
        List<String> deadLettering = vhost.queues().all().stream()
                .filter(queue ->
                        !queue.equals(target) && isDeleted(queue.settings().deadLetterExchange()))
                .map(MessageQueue::name)
                .toList();
        List<String> withAlternate = vhost.exchanges().all().stream()
                .filter(exchange -> !isDeleted(exchange.name())
                        && isDeleted(vhost.policies().alternateOf(exchange)))
                .map(ExchangeDefinition::name)
                .toList();
        return answer.put("auto_deleted", names(autoDeleted))
                .put("dead_letters_of", names(deadLettering))
                .put("alternate_of", names(withAlternate))
                .build();
    }

    FieldTable carryOut() {
        Identities.require(request, kind, target);
        long delayed = delayedMessages();
        if (queuedMessages > 0 && !request.flag("with_messages")) {
            throw ReplyCode.PRECONDITION_FAILED.because("the queue is no longer empty, so it was left as it is");
        }
        if (delayed > 0 && !request.flag("with_delayed")) {
            throw ReplyCode.PRECONDITION_FAILED.because("it would now destroy delayed messages, so nothing was done");
        }
        return request.asClient(client -> {
            change.accept(client.declarations());
            return FieldTable.builder()
                    .put("destroyed", queuedMessages + delayed)
                    .build();
        });
    }

    /** Adds bindings that go. An auto-delete exchange goes with its last binding, and takes the bindings to it along. */
    private void include(Collection<Binding> removed) {
        Map<String, Integer> bindingsLeft = new HashMap<>();
        Deque<Binding> pending = new ArrayDeque<>(removed);
        while (!pending.isEmpty()) {
            Binding binding = pending.remove();
            String source = binding.source();
            if (bindings.add(binding) && vhost.exchanges().get(source).autoDelete()) {
                int left = bindingsLeft.computeIfAbsent(
                                source, name -> vhost.bindings().from(name).size())
                        - 1;
                bindingsLeft.put(source, left);
                if (left == 0 && exchanges.add(source)) {
                    pending.addAll(vhost.bindings().toExchange(source));
                }
            }
        }
    }

    private long delayedMessages() {
        return exchanges.stream().mapToLong(vhost.exchanges()::delayedCount).sum();
    }

    private boolean isDeleted(@Nullable String exchange) {
        return exchange != null && exchanges.contains(exchange);
    }

    /** A user who may not see the topology learns only that there are some. */
    private String names(List<String> names) {
        return names.isEmpty() || request.maySeeTopology()
                ? TopologyPhrases.quoted(new TreeSet<>(names), MAX_NAMES)
                : names.size() + " that you may not see";
    }
}
