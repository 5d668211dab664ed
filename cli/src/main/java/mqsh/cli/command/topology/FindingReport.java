package mqsh.cli.command.topology;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import mqsh.cli.output.Escapes;
import mqsh.cli.output.Output;
import mqsh.cli.output.Style;
import mqsh.cli.support.Json;
import mqsh.model.definitions.Position;
import mqsh.topology.lint.Finding;

/** Prints findings in the form that editors and CI servers link: {@code FILE:LINE:COLUMN: error: ...}. */
record FindingReport(DefinitionsFile source, Output out) {
    void print(List<Finding> findings) {
        if (out.isJson()) {
            out.json(findings.stream().map(FindingReport::json).toList());
            return;
        }
        boolean severalVhosts = source.definitions().vhostNames().size() > 1;
        for (Finding finding : findings) {
            Position at = finding.position();
            String place = at.isKnown() ? source.name() + ":" + at.line() + ":" + at.column() + ": " : "";
            String vhost =
                    severalVhosts && !finding.vhost().isEmpty() ? " in virtual host '" + finding.vhost() + "'" : "";
            out.line(Escapes.line(place)
                    + out.styled(finding.isError() ? Style.RED : Style.YELLOW, severity(finding) + ":") + " "
                    + out.styled(Style.BOLD, finding.subject() + vhost) + ": " + Escapes.line(finding.problem()) + " "
                    + out.styled(Style.DIM, "[" + finding.rule().label() + "]"));
            out.line("  fix: " + Escapes.line(finding.fix()));
        }
    }

    private static String severity(Finding finding) {
        return finding.isError() ? "error" : "advice";
    }

    private static ObjectNode json(Finding finding) {
        ObjectNode json = Json.object()
                .put("severity", severity(finding))
                .put("rule", finding.rule().label())
                .put("vhost", finding.vhost())
                .put("subject", finding.subject())
                .put("problem", finding.problem())
                .put("fix", finding.fix());
        Position at = finding.position();
        return at.isKnown() ? json.put("line", at.line()).put("column", at.column()) : json;
    }
}
