package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import mqsh.cli.command.ExitCode;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.error.CancelledException;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.output.Column;
import mqsh.cli.support.Json;
import mqsh.cli.support.ParallelCalls;
import mqsh.cli.support.Words;

/**
 * Runs a command on many queues, exchanges or the like. It shows the selection, asks once, acts on each, and reports
 * each failure.
 */
public final class Batch {
    /** The action on one row. Each thread gets its own instance. */
    public interface Step {
        /** Adds what it did to {@code outcome}, or throws a {@link Failure}. */
        void apply(JsonNode row, ObjectNode outcome);
    }

    /**
     * The words with which a command describes itself.
     *
     * @param verb such as {@code Delete}
     * @param done such as {@code Deleted}
     */
    public record Wording(String noun, String verb, String done) {}

    private final Invocation invocation;
    private final BatchOptions options;
    private final Wording words;
    private final List<JsonNode> rows = new ArrayList<>();
    private final List<ObjectNode> outcomes = new ArrayList<>();
    private final List<Failure> failures = Collections.synchronizedList(new ArrayList<>());
    private final Map<JsonNode, ObjectNode> ended = Collections.synchronizedMap(new IdentityHashMap<>());

    public Batch(Invocation invocation, BatchOptions options, Wording words) {
        this.invocation = invocation;
        this.options = options;
        this.words = words;
    }

    /** Adds the rows that {@code --pattern} and {@code --where} have selected. */
    public void add(List<JsonNode> selected) {
        rows.addAll(selected);
    }

    /**
     * Looks up each name and adds its row. A name that is missing or refused is recorded as failed, and the rest go on.
     */
    public void add(List<String> names, Function<String, JsonNode> find) {
        for (String name : names.stream().distinct().toList()) {
            invocation.cancellation().throwIfCancelled();
            try {
                rows.add(find.apply(name));
            } catch (NotFoundException | RefusedException failure) {
                if (!options.ifExists() || !(failure instanceof NotFoundException)) {
                    outcomes.add(failed(Json.object().put("name", name), failure));
                }
            }
        }
    }

    public List<JsonNode> rows() {
        return rows;
    }

    /**
     * Shows what is selected. Returns false after a dry run.
     *
     * @param stake what could be lost, such as {@code 5 messages in them}; or empty
     * @param asks false if there is no need to
     */
    public boolean propose(Supplier<String> stake, boolean asks, Column... columns) {
        Column[] shown = options.withVhost(columns, rows);
        String selected = Words.count(rows.size(), words.noun());
        if (options.isDryRun()) {
            invocation.out().listing(rows, shown);
            invocation.out().flush();
            invocation
                    .notices()
                    .info("Would " + words.verb().toLowerCase(Locale.ROOT) + " " + selected + with(stake) + ".");
            throwIfAnyFailed("");
            return false;
        }
        boolean asking = asks && !options.isForced();
        if (!rows.isEmpty()) {
            invocation.notices().table(rows, List.of(shown), asking);
            if (asking) {
                invocation
                        .notices()
                        .confirm(
                                selected + (rows.size() == 1 ? " is" : " are") + " selected" + with(stake),
                                words.verb(),
                                rows.size() == 1 ? "it" : "them",
                                invocation.cancellation());
            }
        }
        return true;
    }

    private static String with(Supplier<String> stake) {
        String text = stake.get();
        return text.isEmpty() ? "" : ", with " + text;
    }

    /**
     * Acts on each row and returns the outcomes. Only Ctrl-C or the loss of the broker stops it early.
     *
     * @param inVhosts whether each step needs the broker of its row's virtual host
     */
    public List<ObjectNode> act(boolean inVhosts, Function<Broker, Step> steps) {
        try {
            Vhosts.visit(
                    invocation, rows, inVhosts && options.allVhosts(), (broker, group) -> actOn(broker, group, steps));
        } catch (Failure failure) {
            long done = ended.values().stream().filter(Batch::succeeded).count();
            throw failure.and(words.done() + " " + done + " of " + Words.count(rows.size(), words.noun()));
        }
        rows.stream().map(ended::get).forEach(outcomes::add);
        return outcomes;
    }

    private void actOn(Broker broker, List<JsonNode> group, Function<Broker, Step> steps) {
        ParallelCalls.each(group, () -> {
            Step step = steps.apply(broker);
            return row -> attempt(broker, step, row, false);
        });
        // A connection limit may have refused a parallel connection, so the remaining rows are tried on a single one.
        Step step = steps.apply(broker);
        group.stream().filter(row -> !ended.containsKey(row)).forEach(row -> attempt(broker, step, row, true));
    }

    private void attempt(Broker broker, Step step, JsonNode row, boolean last) {
        invocation.cancellation().throwIfCancelled();
        ObjectNode outcome = Json.object().put("name", row.path("name").asText());
        if (options.allVhosts() && row.has("vhost")) {
            outcome.set("vhost", row.get("vhost"));
        }
        try {
            step.apply(row, outcome);
            ended.put(row, outcome);
        } catch (CancelledException cancelled) {
            throw cancelled;
        } catch (UnreachableException failure) {
            // Only this queue's node may be down. If the whole broker is, identify() throws and ends the run.
            ended.put(row, failed(outcome, failure));
            broker.identify();
        } catch (RefusedException failure) {
            // A refusal with a cause is the broker's, and may be of the extra connection. It gets a second attempt.
            if (last || failure.getCause() == null) {
                ended.put(row, failed(outcome, failure));
            }
        } catch (Failure failure) {
            ended.put(row, failed(outcome, failure));
        }
    }

    private ObjectNode failed(ObjectNode outcome, Failure failure) {
        String place = outcome.has("vhost")
                ? " in virtual host '" + outcome.path("vhost").asText() + "'"
                : "";
        String thing = words.noun() + " '" + outcome.path("name").asText() + "'" + place;
        // "Not found" always names what is missing, but not always its virtual host.
        boolean namesThing = failure instanceof NotFoundException && place.isEmpty();
        invocation.notices().warn((namesThing ? failure : failure.at(thing)).getMessage());
        failures.add(failure);
        return outcome.put("error", Words.withoutPasswords(failure.getMessage()))
                .put("exit", ExitCode.statusOf(failure));
    }

    public static boolean succeeded(JsonNode outcome) {
        return !outcome.has("error");
    }

    /**
     * Says what was done, and then fails if anything did.
     *
     * @param json what {@code -o json} prints
     * @param amount goes before the number of things, such as {@code 5 messages from }; or empty
     */
    public void report(Object json, String amount) {
        long done = outcomes.stream().filter(Batch::succeeded).count();
        String sentence = words.done() + " " + amount + Words.count(done, words.noun());
        if (invocation.out().isJson()) {
            invocation.out().json(json);
        }
        throwIfAnyFailed(sentence);
        if (!invocation.out().isJson()) {
            invocation.notices().info(sentence + ".");
        }
    }

    /** The failure with the highest exit code is thrown, so that a missing name cannot hide a refusal or a doubt. */
    private void throwIfAnyFailed(String done) {
        Optional<Failure> worst = failures.stream().max(Comparator.comparingInt(ExitCode::statusOf));
        if (worst.isPresent()) {
            throw worst.get()
                    .reworded("failed on " + Words.count(failures.size(), words.noun()))
                    .and(done);
        }
    }
}
