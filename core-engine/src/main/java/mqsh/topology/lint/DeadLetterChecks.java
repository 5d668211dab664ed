package mqsh.topology.lint;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.QueueSettings;
import mqsh.routing.ExchangeType;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.route.RouteWords;

/** Dead letters that are lost, and dead letters that come back. */
final class DeadLetterChecks {
    private final Findings report;
    private final Map<String, DeadLetterFlow> flows = new LinkedHashMap<>();
    private final Map<List<String>, Item<QueueDefinition>> items = new HashMap<>();

    DeadLetterChecks(Findings report) {
        this.report = report;
    }

    void check(Topology topology, Item<QueueDefinition> item) {
        String queue = item.value().name();
        QueueSettings settings = topology.settings(queue);
        String exchange = settings.deadLetterExchange();
        if (exchange == null || items.putIfAbsent(List.of(item.vhost(), queue), item) != null) {
            return;
        }
        DeadLetterFlow flow = flows.computeIfAbsent(item.vhost(), unused -> new DeadLetterFlow(topology));
        String fixedKey = settings.deadLetterRoutingKey();
        if (topology.exchange(exchange) == null) {
            String fix = report.respell(exchange, topology::exchangeNames, "declare it and bind a queue to it");
            add(
                    Rule.MISSING_DEAD_LETTER_EXCHANGE,
                    item,
                    its(topology, queue, exchange) + " does not exist, so dead letters are lost",
                    fix);
        } else if (ExchangeChecks.leadsNowhere(topology, exchange)) {
            String problem = its(topology, queue, exchange) + " has no bindings, so dead letters are lost";
            add(Rule.UNBOUND_DEAD_LETTER_EXCHANGE, item, problem, "bind a queue to '" + exchange + "'");
        } else if (fixedKey != null && flow.loses(exchange, fixedKey)) {
            add(
                    Rule.UNBOUND_DEAD_LETTER_EXCHANGE,
                    item,
                    its(topology, queue, exchange) + " routes the key '" + fixedKey
                            + "' nowhere, so dead letters are lost",
                    exchange.isEmpty()
                            ? report.respell(fixedKey, topology::queueNames, "declare a queue of that name")
                            : "bind a queue with that key, or correct the dead-letter routing key");
        } else {
            flow.add(queue);
            checkOwnKeys(topology, item, flow, exchange);
        }
    }

    void checkLoops() {
        flows.forEach((vhost, flow) -> {
            Predicate<String> delays =
                    queue -> flow.topology().settings(queue).messageTtlMillis() != QueueSettings.UNLIMITED;
            Set<Set<String>> reported = new HashSet<>();
            addLoops(
                    Rule.EXPIRY_LOOP,
                    vhost,
                    flow.loops(delays),
                    reported,
                    "by expiry alone, and RabbitMQ drops a message that expires back into a queue it has left",
                    "send them to a queue without a time to live");
            addLoops(
                    Rule.DEAD_LETTER_LOOP,
                    vhost,
                    flow.loops(delays.negate()),
                    reported,
                    "without a delay, so a message that is always rejected spins for ever",
                    "end the chain in a queue that has no dead-letter exchange");
            addLoops(
                    Rule.RETRY_LOOP,
                    vhost,
                    flow.loops(queue -> true),
                    reported,
                    "after a delay, and nothing here limits the retries",
                    "see that consumers count them in x-death, and give up");
            flow.cutShortAt()
                    .ifPresent(queue -> add(
                            Rule.INCOMPLETE,
                            item(vhost, queue),
                            "dead letters fan out too widely to follow them all, so a loop may have been missed",
                            "check single keys with mqsh route"));
        });
    }

    /** Whether dead letters reach the queue. Call it after {@link #checkLoops}. */
    boolean feeds(Item<QueueDefinition> queue) {
        DeadLetterFlow flow = flows.get(queue.vhost());
        return flow != null && flow.reaches(queue.value().name());
    }

    /** Without a dead-letter routing key a message keeps its own, which the dead-letter exchange may not know. */
    private void checkOwnKeys(Topology topology, Item<QueueDefinition> item, DeadLetterFlow flow, String exchange) {
        String queue = item.value().name();
        if (topology.settings(queue).deadLetterRoutingKey() != null
                || topology.typeOf(exchange) == ExchangeType.FANOUT) {
            return;
        }
        Collection<String> lost = new LinkedHashSet<>();
        for (Binding binding : topology.router().bindingsToQueue(queue)) {
            ExchangeType type = topology.typeOf(binding.source());
            boolean exact = type == ExchangeType.DIRECT
                    || (type == ExchangeType.TOPIC && !TopologyPhrases.hasWildcardWord(binding.routingKey()));
            if (exact && flow.loses(exchange, binding.routingKey())) {
                lost.add(binding.routingKey());
            }
        }
        if (!lost.isEmpty()) {
            add(
                    Rule.UNROUTED_DEAD_LETTERS,
                    item,
                    "dead letters keep their key, and " + its(topology, queue, exchange) + " routes "
                            + TopologyPhrases.quoted(lost, 3) + " nowhere",
                    "set x-dead-letter-routing-key, or bind a queue with those keys");
        }
    }

    /** Loops that share a queue, such as a common delay queue, become one finding on that queue. */
    private void addLoops(
            Rule rule, String vhost, Set<Set<String>> loops, Set<Set<String>> reported, String how, String fix) {
        List<Set<String>> fresh = loops.stream().filter(reported::add).toList();
        Map<String, Integer> shares = new HashMap<>();
        fresh.forEach(loop -> loop.forEach(queue -> shares.merge(queue, 1, Integer::sum)));
        Map<String, Set<String>> byHub = new LinkedHashMap<>();
        for (Set<String> loop : fresh) {
            String hub = Collections.max(loop, Comparator.comparingInt(queue -> shares.getOrDefault(queue, 0)));
            byHub.computeIfAbsent(hub, unused -> new TreeSet<>()).addAll(loop);
        }
        byHub.forEach((hub, others) -> {
            others.remove(hub);
            String through = others.isEmpty() ? "" : " through " + TopologyPhrases.quoted(others, 5);
            add(rule, item(vhost, hub), "its dead letters loop back to it" + through + " " + how, fix);
        });
    }

    private Item<QueueDefinition> item(String vhost, String queue) {
        return Objects.requireNonNull(items.get(List.of(vhost, queue)));
    }

    private static String its(Topology topology, String queue, String exchange) {
        String policy = RouteWords.deadLetterPolicy(topology, queue);
        return (exchange.isEmpty() ? "the default exchange" : "its dead-letter exchange '" + exchange + "'")
                + (policy == null ? "" : ", from policy '" + policy + "',");
    }

    private void add(Rule rule, Item<QueueDefinition> item, String problem, String fix) {
        report.add(rule, Section.QUEUES, item, problem, fix);
    }
}
