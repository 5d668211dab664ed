package mqsh.topology.lint;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import mqsh.model.Definitions;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.version.RabbitMqVersion;
import mqsh.topology.EntryComparison;
import mqsh.topology.Topology;

/** Runs every check. The checks of the whole document are here, and each section has a class for its own. */
public final class Lint {
    /** Finds the name that a mistyped one was meant to be. */
    public interface Speller {
        Optional<String> closest(String typed, Collection<String> known);
    }

    private final Definitions definitions;
    private final Findings report;
    private final Map<String, Topology> topologies;
    private final Set<String> declaredVhosts = new HashSet<>();
    private final Set<String> reportedVhosts = new HashSet<>();

    private Lint(Definitions definitions, RabbitMqVersion version, Speller speller) {
        this.definitions = definitions;
        this.report = new Findings(speller, version);
        this.topologies = Topology.byVhost(definitions.on(version));
        definitions.items(Section.VHOSTS).forEach(vhost -> declaredVhosts.add(vhost.value()));
    }

    /**
     * Every entry must name its virtual host: see {@link Definitions#withDefaultVhost}.
     *
     * @param version decides what is refused; if it is unknown, only what every RabbitMQ refuses
     */
    public static List<Finding> check(Definitions definitions, RabbitMqVersion version, Speller speller) {
        return new Lint(definitions, version, speller).run();
    }

    private List<Finding> run() {
        Section.ALL.forEach(this::checkEntries);
        new AccessChecks(report, definitions, topologies).checkEach();
        new VhostChecks(report, definitions).checkEach();
        PolicyChecks policies = new PolicyChecks(report, definitions);
        QueueChecks queues = new QueueChecks(report);
        DeadLetterChecks deadLetters = new DeadLetterChecks(report);
        policies.checkEach();
        topologies.values().forEach(policies::checkBuiltInAlternates);
        each(Section.EXCHANGES, new ExchangeChecks(report)::check);
        each(Section.EXCHANGES, policies::checkExchange);
        each(Section.BINDINGS, new BindingChecks(report)::check);
        each(Section.QUEUES, policies::checkQueue);
        each(Section.QUEUES, queues::check);
        each(Section.QUEUES, deadLetters::check);
        deadLetters.checkLoops();
        each(Section.QUEUES, (topology, queue) -> queues.checkFed(topology, queue, deadLetters.feeds(queue)));
        return report.inFileOrder();
    }

    private <T> void each(Section<T> section, BiConsumer<Topology, Item<T>> check) {
        definitions.items(section).forEach(item -> check.accept(requireNonNull(topologies.get(item.vhost())), item));
    }

    private <T> void checkEntries(Section<T> section) {
        Map<Object, Item<T>> first = new HashMap<>(definitions.items(section).size() * 2);
        for (Item<T> item : definitions.items(section)) {
            checkVhost(section, item);
            Item<T> earlier = first.putIfAbsent(EntryComparison.identity(section, item), item);
            if (earlier == null) {
                continue;
            }
            String place = earlier.position().isKnown()
                    ? " on line " + earlier.position().line()
                    : "";
            List<String> differences = EntryComparison.differences(section, earlier, item);
            if (differences.isEmpty()) {
                report.add(Rule.DUPLICATE, section, item, "it is a duplicate of the one" + place, "remove one");
            } else {
                report.add(
                        Rule.CONFLICTING_DUPLICATE,
                        section,
                        item,
                        "it is a duplicate of the one" + place + ", with other settings ("
                                + String.join(", ", differences) + "), and a broker keeps only one of them",
                        "remove or rename one");
            }
        }
    }

    /** A document without a list of virtual hosts makes no claim about them, and "/" exists from the start. */
    private <T> void checkVhost(Section<T> section, Item<T> item) {
        String vhost = item.vhost();
        if (section.belongsToVhost()
                && !declaredVhosts.isEmpty()
                && !declaredVhosts.contains(vhost)
                && !vhost.equals("/")
                && reportedVhosts.add(vhost)) {
            report.add(
                    Rule.MISSING_VHOST,
                    section,
                    item,
                    "there is no virtual host '" + vhost + "'",
                    report.respell(vhost, () -> declaredVhosts, "add it to vhosts"));
        }
    }
}
