package mqsh.topology.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import mqsh.model.entity.Binding;
import mqsh.model.policy.QueueSettings;
import mqsh.routing.ExchangeType;
import mqsh.topology.BreadthFirst;
import mqsh.topology.SampleMessage;
import mqsh.topology.Topology;
import mqsh.topology.TopologyPhrases;
import mqsh.topology.route.Trace;

/** Routes sample messages through two versions of one virtual host and compares the results, up to a limit on work. */
final class ImpactProbe {
    /** Counts the bindings that are read and the deliveries that are compared. */
    private static final long MAX_WORK = 3_000_000;

    private final Topology before;
    private final Topology after;
    private final List<Topology> sides;
    private final Map<Impact, Set<String>> found = new LinkedHashMap<>();
    private long work;

    ImpactProbe(Topology before, Topology after) {
        this.before = before;
        this.after = after;
        this.sides = List.of(before, after);
    }

    /** Call it once. */
    List<Impact> run() {
        Set<String> affected = affectedExchanges();
        for (String exchange : affected) {
            Set<SampleMessage> samples = work > MAX_WORK ? Set.of() : samplesFor(exchange);
            for (SampleMessage sample : samples) {
                compare(
                        exchange,
                        false,
                        samples.size() == 1 && sample.equals(SampleMessage.ofKey(SampleMessage.ANY_WORD))
                                ? ""
                                : words(sample),
                        side -> reached(side, exchange, sample));
            }
        }
        for (String queue : before.queueNames()) {
            if (after.queue(queue) == null) {
                compare(
                        "",
                        false,
                        words(SampleMessage.ofKey(queue)),
                        side -> reached(side, "", SampleMessage.ofKey(queue)));
            } else {
                compareDeadLetters(queue, affected);
            }
        }
        List<Impact> impacts = new ArrayList<>();
        found.forEach((impact, messages) -> impacts.add(new Impact(
                impact.vhost(),
                impact.from(),
                impact.deadLetters(),
                impact.queue(),
                impact.lost(),
                List.copyOf(messages))));
        return impacts;
    }

    boolean triedEverySample() {
        return work <= MAX_WORK;
    }

    /** The exchanges whose routing changed, and all exchanges that lead to them. */
    private Set<String> affectedExchanges() {
        Set<String> changed = new TreeSet<>();
        Map<String, List<String>> feeders = new HashMap<>();
        for (Topology side : sides) {
            for (String name : side.exchangeNames()) {
                side.exchangesAfter(name)
                        .forEach(to -> feeders.computeIfAbsent(to, unused -> new ArrayList<>())
                                .add(name));
                if (before.typeOf(name) != after.typeOf(name)
                        || !Objects.equals(before.alternateOf(name), after.alternateOf(name))
                        || !before.router()
                                .bindingsFrom(name)
                                .equals(after.router().bindingsFrom(name))) {
                    changed.add(name);
                }
            }
        }
        return BreadthFirst.from(changed, name -> feeders.getOrDefault(name, List.of()));
    }

    private Set<SampleMessage> samplesFor(String exchange) {
        Set<SampleMessage> samples = new LinkedHashSet<>();
        Set<SampleMessage> madeUp = new LinkedHashSet<>();
        Set<String> keysOnward = new HashSet<>();
        for (Topology side : sides) {
            for (String name : BreadthFirst.from(List.of(exchange), side::exchangesAfter)) {
                ExchangeType type = side.typeOf(name);
                for (Binding binding : side.router().bindingsFrom(name)) {
                    List<SampleMessage> following = SampleMessage.following(binding, type);
                    (TopologyPhrases.hasWildcardWord(binding.routingKey()) ? madeUp : samples).addAll(following);
                    if (binding.toExchange() && ExchangeType.comparesKeys(type)) {
                        keysOnward.add(following.get(0).key());
                    }
                    work++;
                }
                if (side.alternateOf(name) != null) {
                    madeUp.add(SampleMessage.ofKey(SampleMessage.ANY_WORD));
                }
            }
        }
        // Keys that a binding spells out make the better examples, so they come first.
        samples.addAll(madeUp);
        for (SampleMessage sample : List.copyOf(samples)) {
            if (!sample.headers().isEmpty() && work <= MAX_WORK) {
                keysOnward.forEach(key -> samples.add(new SampleMessage(key, sample.headers())));
                work += keysOnward.size();
            }
        }
        return samples;
    }

    private void compareDeadLetters(String queue, Set<String> affected) {
        QueueSettings old = before.settings(queue);
        QueueSettings changed = after.settings(queue);
        String exchange = old.deadLetterExchange();
        if (Objects.equals(exchange, changed.deadLetterExchange())
                && Objects.equals(old.deadLetterRoutingKey(), changed.deadLetterRoutingKey())
                && (exchange == null || !(exchange.isEmpty() || affected.contains(exchange)))) {
            return;
        }
        Set<SampleMessage> arrivals = new LinkedHashSet<>();
        for (Topology side : sides) {
            side.router()
                    .bindingsToQueue(queue)
                    .forEach(binding ->
                            arrivals.addAll(SampleMessage.following(binding, side.typeOf(binding.source()))));
        }
        for (SampleMessage sample : arrivals.isEmpty() ? Set.of(SampleMessage.ofKey(queue)) : arrivals) {
            compare(queue, true, "", side -> {
                QueueSettings settings = side.settings(queue);
                String to = settings.deadLetterExchange();
                String key = Objects.requireNonNullElse(settings.deadLetterRoutingKey(), sample.key());
                return to == null ? Set.of() : reached(side, to, new SampleMessage(key, sample.headers()));
            });
        }
    }

    private void compare(String from, boolean deadLetters, String message, Function<Topology, Set<String>> route) {
        if (work > MAX_WORK) {
            return;
        }
        Set<String> old = route.apply(before);
        Set<String> changed = route.apply(after);
        work += 1 + old.size() + changed.size();
        for (boolean lost : new boolean[] {true, false}) {
            for (String queue : lost ? old : changed) {
                if (!(lost ? changed : old).contains(queue)) {
                    Set<String> messages = found.computeIfAbsent(
                            new Impact(before.vhost(), from, deadLetters, queue, lost, List.of()),
                            unused -> new LinkedHashSet<>());
                    if (!message.isEmpty()) {
                        messages.add(message);
                    }
                }
            }
        }
    }

    private static Set<String> reached(Topology side, String exchange, SampleMessage sample) {
        return Trace.of(side, sample.envelope(exchange)).possibleQueues();
    }

    private static String words(SampleMessage sample) {
        return sample.headers().isEmpty()
                ? "'" + sample.key() + "'"
                : (sample.key().isEmpty() ? "" : "'" + sample.key() + "' with ") + "{"
                        + TopologyPhrases.fields(sample.headers()) + "}";
    }
}
