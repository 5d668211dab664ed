package mqsh.topology.graph;

import java.util.function.IntFunction;

/** Keeps names as text in each language that a graph is written in. */
final class Markup {
    private Markup() {}

    /** For the content of an element, or for an attribute in double quotes. */
    static String xml(String text) {
        return escape(text, "&<>\"'", code -> "&#" + code + ";");
    }

    /** For a quoted string in DOT, in which Graphviz also expands entities. */
    static String dot(String text) {
        return escape(text, "&\"\\", code -> code == '&' ? "&amp;" : "\\" + (char) code);
    }

    /** For a quoted label, in which Mermaid still reads HTML, Markdown, directives and its own entities. */
    static String mermaid(String text) {
        return escape(text, "&<>\"#`%|\\$*", code -> "#" + code + ";");
    }

    /** Characters that act on a terminal or on the order of text, or that XML forbids, become visible. */
    private static String escape(String text, String special, IntFunction<String> escaped) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(code -> {
            if (special.indexOf(code) >= 0) {
                safe.append(escaped.apply(code));
            } else if (Character.isISOControl(code) || Character.getType(code) == Character.FORMAT) {
                safe.append("U+%04X".formatted(code));
            } else {
                safe.appendCodePoint(code);
            }
        });
        return safe.toString();
    }
}
