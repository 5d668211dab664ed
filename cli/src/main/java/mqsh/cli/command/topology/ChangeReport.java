package mqsh.cli.command.topology;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Binding;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Impact;
import mqsh.topology.diff.RoutingImpact;

/** Prints changes, and what they do to routing. */
record ChangeReport(List<Change<?>> changes, RoutingImpact routing, boolean severalVhosts) {
    private static final int MAX_IMPACTS = 100;

    void print(Output out) {
        for (Change<?> change : changes) {
            String text = change.subject() + in(change.item().vhost());
            out.line(
                    switch (change.kind()) {
                        case ADD -> out.styled(Style.GREEN, "+ " + text);
                        case REMOVE -> out.styled(Style.RED, "- " + text);
                        case CHANGE -> out.styled(Style.YELLOW, "~ " + text);
                    });
            change.differences().forEach(difference -> out.line("    " + Escapes.line(difference)));
        }
        List<Impact> impacts = routing.impacts();
        if (!changes.isEmpty()) {
            out.line("\n"
                    + out.styled(Style.BOLD, impacts.isEmpty() ? "Routing impact: none found" : "Routing impact:"));
        }
        for (Impact impact : impacts.subList(0, Math.min(MAX_IMPACTS, impacts.size()))) {
            out.line(
                    "  " + out.styled(impact.lost() ? Style.RED : Style.GREEN, impact.sentence() + in(impact.vhost())));
        }
        if (impacts.size() > MAX_IMPACTS) {
            out.line("  and " + (impacts.size() - MAX_IMPACTS) + " more, which -o json lists");
        }
        if (!routing.complete()) {
            out.line("  There are too many routes to try them all, so there may be more.");
        }
    }

    ObjectNode json() {
        ObjectNode json = Json.object();
        ArrayNode rows = json.putArray("changes");
        changes.forEach(change -> rows.add(json(change)));
        ArrayNode impacts = json.putArray("impact");
        for (Impact impact : routing.impacts()) {
            ObjectNode row = impacts.addObject()
                    .put("vhost", impact.vhost())
                    .put(impact.deadLetters() ? "dead_letters_of" : "exchange", impact.from())
                    .put("queue", impact.queue())
                    .put("effect", impact.lost() ? "lost" : "gained")
                    .put("description", impact.sentence());
            impact.messages().forEach(row.putArray("messages")::add);
        }
        return json.put("impact_complete", routing.complete());
    }

    private static <T> ObjectNode json(Change<T> change) {
        Section<T> section = change.section();
        ObjectNode row = Json.object()
                .put("change", change.kind().name().toLowerCase(Locale.ROOT))
                .put("section", section.key())
                .put("vhost", change.item().vhost());
        if (change.item().value() instanceof Binding binding) {
            row.setAll((ObjectNode) Json.tree(binding.toTable()));
        } else {
            row.put("name", String.join("/", section.namesOf(change.item().value())));
        }
        change.differences().forEach(row.putArray("differences")::add);
        return row;
    }

    private String in(String vhost) {
        return severalVhosts && !vhost.isEmpty() ? " in virtual host '" + vhost + "'" : "";
    }
}
