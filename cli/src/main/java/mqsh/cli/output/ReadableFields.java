package mqsh.cli.output;

import java.util.List;
import mqsh.model.FieldText;
import mqsh.model.FieldValue;

/** Properties and headers for a person: times as dates, and a stack trace or a list of tables on lines of its own. */
final class ReadableFields {
    private static final String INDENT = "  ";

    private ReadableFields() {}

    /** Indents the lines of a value, so that none can be mistaken for a field or another message. */
    static void print(Output out, Style style, String name, FieldValue value) {
        List<String> lines = FieldText.lines(value);
        String label = INDENT + out.styled(style, name + ":");
        if (lines.size() == 1) {
            out.line(label + " " + Escapes.line(lines.get(0)));
        } else {
            out.line(label);
            lines.forEach(line -> out.line(INDENT.repeat(2) + Escapes.line(line.replace("\t", INDENT))));
        }
    }
}
