package mqsh.topology.lint;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import mqsh.model.FieldValue;
import mqsh.model.InvalidValueException;
import mqsh.model.Utf8;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.routing.ExchangeType;
import mqsh.routing.Router;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.route.RouteWords;

/** An exchange's name, type and arguments, and where its unmatched messages end up. */
record ExchangeChecks(Findings report) {
    /** Whether neither the exchange nor the chain of its alternates has a binding. */
    static boolean leadsNowhere(Topology topology, String exchange) {
        Set<String> seen = new HashSet<>();
        for (String name = exchange; name != null && seen.add(name); name = topology.alternateOf(name)) {
            boolean opaque = topology.exchange(name) != null && topology.typeOf(name) == null;
            if (name.isEmpty()
                    || opaque
                    || !topology.router().bindingsFrom(name).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    void check(Topology topology, Item<ExchangeDefinition> item) {
        ExchangeDefinition exchange = item.value();
        if (exchange.isReserved()) {
            boolean builtIn = exchange.name().startsWith("amq.rabbitmq.")
                    || ExchangeDefinition.BUILT_IN.stream()
                            .anyMatch(known -> known.name().equals(exchange.name()));
            if (!builtIn) {
                add(Rule.INVALID_NAME, item, "only the broker may make a name that begins with amq.", "rename it");
            }
            return;
        }
        if (!Utf8.fitsShortString(exchange.name())) {
            add(Rule.INVALID_NAME, item, "the name is longer than 255 bytes", "shorten it");
        }
        new ValueChecks(report).checkOneLine(Section.EXCHANGES, item, exchange.name());
        new ValueChecks(report).checkNoNull(Section.EXCHANGES, item, exchange.arguments());
        checkType(item);
        checkAlternate(topology, item);
    }

    private void checkType(Item<ExchangeDefinition> item) {
        ExchangeDefinition exchange = item.value();
        if (ExchangeType.of(exchange).isPresent()) {
            try {
                if (!exchange.arguments().isEmpty()) {
                    new Router().addExchange(exchange);
                }
            } catch (InvalidValueException refused) {
                add(Rule.INVALID_ARGUMENT, item, refused.getMessage(), "correct the arguments");
            }
        } else if (exchange.type().equals(ExchangeType.DELAYED)
                && exchange.arguments().text(ExchangeType.DELAYED_TYPE_ARGUMENT) == null) {
            add(
                    Rule.INVALID_ARGUMENT,
                    item,
                    "a delayed exchange needs x-delayed-type",
                    "set it to direct, topic or the like");
        } else {
            List<String> known = Arrays.stream(ExchangeType.values())
                    .map(ExchangeType::label)
                    .toList();
            String fix = report.respell(exchange.type(), () -> known, "see that the broker has the plugin for it");
            // The types of plugins begin with x-, so any other unknown type is a mistake.
            Rule rule = exchange.type().startsWith("x-") ? Rule.UNKNOWN_EXCHANGE_TYPE : Rule.INVALID_ARGUMENT;
            add(rule, item, "mqsh does not know the type '" + exchange.type() + "', nor how it routes", fix);
        }
    }

    private void checkAlternate(Topology topology, Item<ExchangeDefinition> item) {
        ExchangeDefinition exchange = item.value();
        FieldValue declared = exchange.arguments().get(ExchangeDefinition.ALTERNATE_EXCHANGE);
        if (declared != null && !(declared instanceof FieldValue.Text)) {
            add(Rule.INVALID_ARGUMENT, item, "alternate-exchange is " + declared + ", which is not a name", "quote it");
        }
        if (exchange.arguments().get("x-" + ExchangeDefinition.ALTERNATE_EXCHANGE) != null) {
            add(Rule.IGNORED_SETTING, item, "x-alternate-exchange means nothing", "call it alternate-exchange");
        }
        String alternate = topology.alternateOf(exchange.name());
        if (alternate == null) {
            if (leadsNowhere(topology, exchange.name())) {
                add(
                        Rule.UNBOUND_EXCHANGE,
                        item,
                        "nothing is bound to it, so it drops every message",
                        "bind a queue, unless applications do");
            }
            return;
        }
        String policy = RouteWords.alternatePolicy(topology, exchange.name());
        String its = "its alternate " + TopologyPhrases.exchange(alternate)
                + (policy == null ? "" : ", from policy '" + policy + "',");
        checkAlternateOf(topology, exchange.name(), alternate, its, Section.EXCHANGES, item);
    }

    /** Reports on {@code item}. {@code its} is the phrase that names the alternate exchange in the finding. */
    <T> void checkAlternateOf(
            Topology topology, String exchange, String alternate, String its, Section<T> section, Item<T> item) {
        if (topology.exchange(alternate) == null) {
            String fix = report.respell(alternate, topology::exchangeNames, "declare it and bind a queue to it");
            report.add(
                    Rule.MISSING_ALTERNATE_EXCHANGE,
                    section,
                    item,
                    its + " does not exist, so unmatched messages are lost",
                    fix);
        } else if (!alternate.equals(exchange) && leadsNowhere(topology, alternate)) {
            report.add(
                    Rule.UNBOUND_ALTERNATE_EXCHANGE,
                    section,
                    item,
                    its + " has no bindings, so unmatched messages are lost",
                    "bind a queue to '" + alternate + "'");
        }
    }

    private void add(Rule rule, Item<ExchangeDefinition> item, String problem, String fix) {
        report.add(rule, Section.EXCHANGES, item, problem, fix);
    }
}
