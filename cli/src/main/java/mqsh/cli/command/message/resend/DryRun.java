package mqsh.cli.command.message.resend;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.function.Predicate;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Delivery;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Source;
import mqsh.cli.error.Failure;
import mqsh.cli.format.MessageJson;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Progress;
import mqsh.cli.output.Result;
import mqsh.cli.output.Style;
import mqsh.cli.pipeline.Limits;
import mqsh.cli.pipeline.PublishSink;
import mqsh.cli.pipeline.Pump;
import mqsh.cli.pipeline.Sink;
import mqsh.cli.repair.Difference;
import mqsh.cli.repair.MessageEdit;
import mqsh.cli.support.Words;
import mqsh.model.Property;

/** {@code --dry-run}: browses the source, checks each message as the real run would, and shows what would be sent. */
public final class DryRun {
    private static final int BODY_START = 160;

    private final Invocation invocation;
    private final Output out;
    private final RepairRun repairs;
    private final PublishSink.Addressing addressing;
    private final PublishSink checks;
    private final Sink sink = Sink.of(this::show);

    /** The sink {@code checks} must have been opened for a dry run, so that it checks each message and sends none. */
    public DryRun(Invocation invocation, RepairRun repairs, PublishSink.Addressing addressing, PublishSink checks) {
        this.invocation = invocation;
        this.out = invocation.out();
        this.repairs = repairs;
        this.addressing = addressing;
        this.checks = checks;
    }

    /** Returns how many messages would be sent. */
    public long run(Source source, Predicate<Delivery> filter, long limit) {
        Pump pump = new Pump(sink, Limits.count(limit), invocation.cancellation())
                .taking(false)
                .filtered(filter)
                .showing(new Progress(invocation.notices(), !repairs.changesMessages() || !out.isTerminal()));
        try {
            pump.runToEnd(source, "Before that, it would have sent");
        } catch (Failure failure) {
            throw failure.and(repairs.leftInSource().account());
        } finally {
            out.flush();
        }
        return sink.done();
    }

    /** Reports the total. If standard output shows the changed messages, the total goes to standard error. */
    public void report(Result result) {
        if (repairs.changesMessages()) {
            invocation.notices().info(result.sentence());
        } else {
            out.result(result.with("dry_run", true));
        }
    }

    private void show(Delivery original) {
        checks.send(original);
        if (!repairs.changesMessages()) {
            return;
        }
        Destination to = addressing.destination(original);
        if (out.isJson()) {
            out.text("{\"destination\":" + JsonValues.write(TextNode.valueOf(to.name())) + ",\"before\":"
                    + whole(repairs.before()) + ",\"after\":"
                    + whole(repairs.after().with(addressing.message(original))) + "}");
        } else {
            showChanges(to, readable(repairs.before()), readable(repairs.after()));
        }
    }

    private void showChanges(Destination to, JsonNode before, JsonNode after) {
        List<Difference> differences = Difference.between(before, after);
        String id = repairs.before().message().properties().text(Property.MESSAGE_ID);
        out.line(out.styled(Style.BOLD, "#" + (sink.done() + 1))
                + Escapes.line((id == null ? "" : " '" + id + "'") + " to " + to
                        + (differences.isEmpty() ? ", unchanged" : "")));
        for (Difference difference : differences) {
            side(Style.RED, "- " + difference.path(), difference.before());
            side(Style.GREEN, "+ " + difference.path(), difference.after());
        }
        for (String body : List.of("json", "body")) {
            if (before.has(body)
                    && differences.stream()
                            .noneMatch(difference -> difference.path().equals("." + body))) {
                out.line(out.styled(
                        Style.DIM,
                        "  ." + body + ": " + Words.shortened(JsonValues.write(before.get(body)), BODY_START)));
            }
        }
    }

    private void side(Style style, String label, JsonNode value) {
        if (!value.isMissingNode()) {
            out.line(out.styled(style, label + ": " + JsonValues.write(value)));
        }
    }

    private ObjectNode readable(Delivery delivery) {
        return new MessageEdit(delivery, repairs.bodies()).readable();
    }

    /** A line of a dump, with the decoded body beside its bytes. */
    private String whole(Delivery delivery) {
        JsonNode parsed = readable(delivery).get("json");
        return new String(parsed == null ? MessageJson.write(delivery) : MessageJson.write(delivery, parsed), UTF_8);
    }
}
