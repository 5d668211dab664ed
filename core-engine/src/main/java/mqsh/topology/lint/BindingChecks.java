package mqsh.topology.lint;

import java.util.Arrays;
import java.util.List;
import mqsh.model.Utf8;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.version.RabbitMqVersion;
import mqsh.model.version.Refusal;
import mqsh.routing.ExchangeType;
import mqsh.routing.HeaderRule;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;

/** Bindings that a broker drops, and those that do not do what they look like. */
record BindingChecks(Findings report) {
    private static final int MAX_HASHES_ON_4 = 2;

    void check(Topology topology, Item<Binding> item) {
        Binding binding = item.value();
        String dropped = topology.droppedBindings().get(binding);
        if (dropped != null) {
            explainDropped(topology, item, dropped);
            return;
        }
        new ValueChecks(report).checkNoNull(Section.BINDINGS, item, binding.arguments());
        ExchangeType type = topology.typeOf(binding.source());
        if (type == ExchangeType.HEADERS) {
            checkHeaders(item);
        } else if (type != null && binding.arguments().get(HeaderRule.MATCH_ARGUMENT) != null) {
            add(
                    Rule.IGNORED_SETTING,
                    item,
                    "a " + type.label() + " exchange ignores x-match and the headers beside it",
                    "remove them, or bind to a headers exchange");
        }
        if (type != null) {
            checkKey(item, type);
        }
    }

    private void explainDropped(Topology topology, Item<Binding> item, String reason) {
        Binding binding = item.value();
        if (topology.exchange(binding.source()) == null) {
            String fix = report.respell(
                    binding.source(), topology::exchangeNames, "declare the exchange, or remove the binding");
            add(Rule.MISSING_SOURCE, item, reason, fix);
        } else if (!topology.hasDestination(binding)) {
            String name = binding.destination();
            boolean otherKind = binding.toExchange() ? topology.queue(name) != null : topology.exchange(name) != null;
            String fix = otherKind
                    ? "set destination_type to " + (binding.toExchange() ? "queue" : "exchange")
                    : report.respell(
                            name,
                            binding.toExchange() ? topology::exchangeNames : topology::queueNames,
                            "declare the " + binding.destinationType() + ", or remove the binding");
            // Old exports hold the bindings of server-named queues, but not the queues.
            add(name.startsWith("amq.gen-") ? Rule.RESERVED_NAME : Rule.MISSING_DESTINATION, item, reason, fix);
        } else {
            add(Rule.INVALID_BINDING, item, reason, "correct or remove the binding");
        }
    }

    private void checkHeaders(Item<Binding> item) {
        HeaderRule rule = HeaderRule.of(item.value());
        List<String> ignored = item.value().arguments().entries().keySet().stream()
                .filter(name -> !name.equals(HeaderRule.MATCH_ARGUMENT))
                .filter(name -> rule.conditions().stream()
                        .noneMatch(condition -> condition.name().equals(name)))
                .toList();
        if (!rule.all() && rule.conditions().isEmpty()) {
            add(
                    Rule.NEVER_MATCHES,
                    item,
                    "it asks for any of no headers, so it can never match",
                    ignored.isEmpty()
                            ? "add the headers to match, or set x-match to all to match everything"
                            : "set x-match to any-with-x, so that " + TopologyPhrases.quoted(ignored, 3) + " counts");
        } else if (!ignored.isEmpty()) {
            add(
                    Rule.IGNORED_SETTING,
                    item,
                    TopologyPhrases.quoted(ignored, 3) + " is ignored, because the name begins with x-",
                    "set x-match to " + (rule.all() ? "all" : "any") + "-with-x, or rename the header");
        }
    }

    private void checkKey(Item<Binding> item, ExchangeType type) {
        String key = item.value().routingKey();
        if (!Utf8.fitsShortString(key) && ExchangeType.comparesKeys(type)) {
            add(Rule.NEVER_MATCHES, item, "the key is longer than the 255 bytes that a message's can be", "shorten it");
        } else if (type == ExchangeType.TOPIC) {
            checkPattern(item, key);
        } else if (type == ExchangeType.DIRECT && TopologyPhrases.hasWildcardWord(key)) {
            add(
                    Rule.LITERAL_WILDCARD,
                    item,
                    "a direct exchange has no wildcards, so only the very key '" + key + "' matches",
                    "make '" + item.value().source() + "' a topic exchange, or bind each key");
        } else if (!key.equals("#") && TopologyPhrases.hasWildcardWord(key)) {
            add(
                    Rule.IGNORED_SETTING,
                    item,
                    "a " + type.label() + " exchange ignores the key, so its wildcards filter nothing",
                    "make '" + item.value().source() + "' a topic exchange, or empty the key");
        }
    }

    private void checkPattern(Item<Binding> item, String key) {
        if (key.indexOf('*') < 0 && key.indexOf('#') < 0) {
            return;
        }
        String[] words = key.split("\\.", -1);
        for (String word : words) {
            if (word.length() > 1 && (word.contains("*") || word.contains("#"))) {
                add(
                        Rule.LITERAL_WILDCARD,
                        item,
                        "a wildcard must be a whole word, so '" + word + "' matches only itself",
                        "put a dot between the wildcard and the rest");
                break;
            }
        }
        if (words.length > MAX_HASHES_ON_4
                && Arrays.stream(words).filter("#"::equals).count() > MAX_HASHES_ON_4) {
            report.add(
                    Rule.INVALID_BINDING,
                    Section.BINDINGS,
                    item,
                    Refusal.from(RabbitMqVersion.V4_3, "a key can have at most two '#'"),
                    "use at most two");
        }
    }

    private void add(Rule rule, Item<Binding> item, String problem, String fix) {
        report.add(rule, Section.BINDINGS, item, problem, fix);
    }
}
