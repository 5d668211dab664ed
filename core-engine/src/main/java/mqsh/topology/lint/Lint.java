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
import mqsh.model.Item;
import mqsh.model.Permission;
import mqsh.model.Section;
import mqsh.pattern.PatternException;
import mqsh.pattern.Pcre;
import mqsh.topology.Entries;
import mqsh.topology.Topology;

/** Runs every check. Those of the document as a whole are here; each section's own are in a class of their own. */
public final class Lint {
    /** Finds the name that a mistyped one was meant to be. */
    public interface Speller {
        Optional<String> closest(String typed, Collection<String> known);
    }

    private final Definitions definitions;
    private final Report report;
    private final Map<String, Topology> topologies;
    private final Set<String> declaredVhosts = new HashSet<>();
    private final Set<String> reportedVhosts = new HashSet<>();

    private Lint(Definitions definitions, Speller speller) {
        this.definitions = definitions;
        this.report = new Report(speller);
        this.topologies = Topology.byVhost(definitions);
        definitions.items(Section.VHOSTS).forEach(vhost -> declaredVhosts.add(vhost.value()));
    }

    /** Every entry must name its virtual host: see {@link Definitions#withDefaultVhost}. */
    public static List<Finding> check(Definitions definitions, Speller speller) {
        return new Lint(definitions, speller).run();
    }

    private List<Finding> run() {
        Section.ALL.forEach(this::checkEntries);
        checkPermissions();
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
            Item<T> earlier = first.putIfAbsent(Entries.identity(section, item), item);
            if (earlier == null) {
                continue;
            }
            String place = earlier.position().isKnown()
                    ? " on line " + earlier.position().line()
                    : "";
            List<String> differences = Entries.differences(section, earlier, item);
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

    private void checkPermissions() {
        Set<String> users = new HashSet<>();
        definitions.items(Section.USERS).forEach(user -> users.add(user.value().name()));
        for (Item<Permission> item : definitions.items(Section.PERMISSIONS)) {
            Permission permission = item.value();
            checkAccess(
                    Section.PERMISSIONS,
                    item,
                    users,
                    List.of(permission.configure(), permission.write(), permission.read()));
        }
        definitions
                .items(Section.TOPIC_PERMISSIONS)
                .forEach(item -> checkAccess(
                        Section.TOPIC_PERMISSIONS,
                        item,
                        users,
                        List.of(item.value().write(), item.value().read())));
    }

    private <T> void checkAccess(Section<T> section, Item<T> item, Set<String> users, List<String> patterns) {
        String user = section.namesOf(item.value()).get(0);
        // Like "/", guest exists from the start.
        if (!users.isEmpty() && !users.contains(user) && !user.equals("guest")) {
            String fix = report.respell(user, () -> users, "add the user, or remove the permission");
            report.add(Rule.MISSING_USER, section, item, "there is no user '" + user + "'", fix);
        }
        for (String pattern : patterns) {
            try {
                Pcre.compile(pattern);
            } catch (PatternException e) {
                String problem = "'" + pattern + "' " + e.getMessage();
                report.add(Rule.INVALID_PERMISSION, section, item, problem, "correct it; '.*' allows everything");
            }
        }
    }
}
