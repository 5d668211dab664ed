package mqsh.topology.diff;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import mqsh.model.Definitions;
import mqsh.model.FieldTable;
import mqsh.model.definitions.Item;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.model.entity.ExchangeDefinition;
import mqsh.model.entity.QueueDefinition;
import mqsh.model.policy.Policy;
import mqsh.topology.EntryComparison;
import mqsh.topology.QueueTypes;
import mqsh.topology.SampleMessage;

/**
 * The changes that turn one set of definitions into another. What a broker makes by itself, what lasts only as long as
 * a connection, and the global parameters, which name the cluster, are no part of a topology and are not compared.
 */
public final class Diff {
    private Diff() {}

    /** In an order in which additions can be made. Every entry must name its virtual host. */
    public static List<Change<?>> between(Definitions before, Definitions after) {
        Definitions old = normal(before, QueueTypes.of(before));
        Definitions wanted = normal(after, QueueTypes.of(after, before));
        List<Change<?>> changes = new ArrayList<>();
        Section.ALL.forEach(section -> compare(section, old, wanted, changes));
        return changes;
    }

    /** The entries of {@code wanted}, and those of {@code current} that it does not replace. */
    public static Definitions overlay(Definitions current, Definitions wanted) {
        Definitions.Builder merged = Definitions.builder().header(wanted.header());
        Section.ALL.forEach(section -> overlay(section, current, wanted, merged));
        return merged.build();
    }

    private static <T> void overlay(
            Section<T> section, Definitions current, Definitions wanted, Definitions.Builder merged) {
        Map<Object, Item<T>> rest = index(section, current);
        for (Item<T> item : wanted.items(section)) {
            merged.add(section, item);
            rest.remove(EntryComparison.identity(section, item));
        }
        rest.values().forEach(item -> merged.add(section, item));
    }

    private static <T> void compare(
            Section<T> section, Definitions before, Definitions after, List<Change<?>> changes) {
        Map<Object, Item<T>> rest = index(section, before);
        index(section, after).forEach((identity, item) -> {
            Item<T> old = rest.remove(identity);
            if (old == null) {
                changes.add(new Change<>(Change.Kind.ADD, section, item, null, List.of()));
            } else if (!old.value().equals(item.value()) || !old.extras().equals(item.extras())) {
                List<String> differences = EntryComparison.differences(section, old, item);
                if (!differences.isEmpty()) {
                    changes.add(new Change<>(Change.Kind.CHANGE, section, item, old, differences));
                }
            }
        });
        rest.values().forEach(item -> changes.add(new Change<>(Change.Kind.REMOVE, section, item, null, List.of())));
    }

    /**
     * Entries by identity. Of duplicates it keeps the one that an import would: the last policy, and otherwise the
     * first.
     */
    private static <T> Map<Object, Item<T>> index(Section<T> section, Definitions definitions) {
        Map<Object, Item<T>> index = new LinkedHashMap<>();
        for (Item<T> item : definitions.items(section)) {
            index.merge(
                    EntryComparison.identity(section, item),
                    item,
                    (first, last) -> last.value() instanceof Policy ? last : first);
        }
        return index;
    }

    /**
     * Without what a broker or a federation link makes by itself, and without the queues that last only as long as a
     * connection.
     */
    public static Definitions lasting(Definitions definitions) {
        Set<List<String>> passing = new HashSet<>();
        definitions.items(Section.QUEUES).stream()
                .filter(queue ->
                        queue.value().exclusive() || isInternal(queue.value().arguments()))
                .forEach(queue ->
                        passing.add(List.of(queue.vhost(), queue.value().name())));
        BiPredicate<String, String> lasts =
                (vhost, queue) -> !queue.startsWith("amq.") && !passing.contains(List.of(vhost, queue));
        return definitions.filter((section, item) -> {
            if (item.value() instanceof Binding binding) {
                // An export may have the bindings of a link's internal exchange, and not the exchange.
                return binding.toExchange()
                        ? binding.arguments().get("x-bound-from") == null
                        : !SampleMessage.isImplicit(binding) && lasts.test(item.vhost(), binding.destination());
            }
            if (item.value() instanceof QueueDefinition queue) {
                return lasts.test(item.vhost(), queue.name());
            }
            return !(item.value() instanceof ExchangeDefinition exchange
                    && (exchange.isReserved() || isInternal(exchange.arguments())));
        });
    }

    private static boolean isInternal(FieldTable arguments) {
        return arguments.get("x-internal-purpose") != null;
    }

    private static Definitions normal(Definitions definitions, QueueTypes types) {
        Definitions lasting = lasting(definitions);
        Definitions.Builder normal = lasting
                .filter((section, item) ->
                        !section.equals(Section.QUEUES) && !section.equals(Section.GLOBAL_PARAMETERS))
                .toBuilder();
        lasting.items(Section.QUEUES).forEach(queue -> normal.add(Section.QUEUES, queue.with(types.resolve(queue))));
        definitions.vhostNames().forEach(vhost -> normal.add(Section.VHOSTS, "", vhost));
        return normal.build();
    }
}
