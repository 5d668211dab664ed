package mqsh.cli.command.message.read;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Source;
import mqsh.cli.error.UsageException;
import mqsh.cli.format.JqInput;
import mqsh.cli.format.body.BodyCodec;
import mqsh.cli.format.jq.Jq;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.output.Column;
import mqsh.cli.output.Notices;
import mqsh.cli.output.Output;
import mqsh.cli.output.Progress;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.support.Json;
import mqsh.cli.support.Words;

/** {@code --by}: counts messages by the values of a jq expression. */
public final class CountBy {
    private final Jq expression;
    private final BodyCodec bodies;
    private final Map<JsonNode, Long> counts = new TreeMap<>(JsonValues::compare);
    private long valueless;
    private long errors;
    private String firstError = "";

    /** Throws {@link UsageException} for a faulty expression. */
    public CountBy(String expression, BodyCodec bodies) {
        this.bodies = bodies;
        this.expression = JqInput.checked(Jq.question(expression));
    }

    /** A message counts once for each different value that it yields. */
    public void count(Delivery delivery) {
        try {
            List<JsonNode> values = expression.apply(JqInput.of(delivery, bodies));
            for (JsonNode value : values.size() > 1 ? distinct(values) : values) {
                counts.merge(value, 1L, Long::sum);
            }
            valueless += values.isEmpty() ? 1 : 0;
        } catch (Jq.Inapplicable e) {
            firstError = errors++ == 0 ? String.valueOf(e.getMessage()) : firstError;
        }
    }

    private static Set<JsonNode> distinct(List<JsonNode> values) {
        Set<JsonNode> distinct = new TreeSet<>(JsonValues::compare);
        distinct.addAll(values);
        return distinct;
    }

    /** Prints the counts, largest first, and equal ones in the order of their values. */
    public void print(Output out) {
        out.listing(
                counts.entrySet().stream()
                        .sorted(Map.Entry.<JsonNode, Long>comparingByValue().reversed())
                        .map(count -> Json.object()
                                .<ObjectNode>set("value", count.getKey())
                                .put("messages", count.getValue()))
                        .toList(),
                Column.text("VALUE", row -> JsonValues.text(row.path("value"))),
                Column.of("MESSAGES", "messages"));
    }

    /** Reports the messages that are in no row, and fails if the expression failed on any. */
    public void conclude(Notices notices) {
        if (valueless > 0) {
            notices.warn("--by yields no value for " + Words.messages(valueless));
        }
        if (errors > 0) {
            throw new UsageException("the count is partial: --by fails on " + Words.messages(errors) + ": " + firstError
                    + ". To count them as null, write (EXPRESSION)? // null");
        }
    }

    /** Browses the source to its end. The counts so far are printed even if that fails. */
    public static void run(Invocation invocation, Pump pump, Source source, Consumer<Output> print) {
        try {
            pump.taking(false).showing(new Progress(invocation.notices(), true)).runToEnd(source, "Counted");
        } finally {
            print.accept(invocation.out());
            invocation.out().flush();
        }
    }
}
