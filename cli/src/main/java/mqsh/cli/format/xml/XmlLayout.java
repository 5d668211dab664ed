package mqsh.cli.format.xml;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import mqsh.cli.error.Failure;
import mqsh.cli.format.jq.InputException;

/** Indents XML for reading. Only the space between tags changes: an element that has text in it stays as it is. */
public final class XmlLayout {
    private static final int MAX_INDENT = 40;

    private static final Pattern TOKEN = Pattern.compile(
            "<!--.*?-->|<!\\[CDATA\\[.*?]]>|<\\?.*?\\?>|<(?:[^>\"']++|\"[^\"]*+\"|'[^']*+')*+>|[^<]++", Pattern.DOTALL);

    private XmlLayout() {}

    /** Any other text, and a document with a DTD, is returned as it is. */
    public static String indented(String text) {
        if (!Xml.isLikely(text) || text.contains("<!DOCTYPE")) {
            return text;
        }
        try {
            Xml.parse(text);
        } catch (InputException | Failure notXml) {
            return text;
        }
        List<String> tokens =
                TOKEN.matcher(text).results().map(MatchResult::group).toList();
        int[] lineEnds = lineEnds(tokens);
        StringJoiner lines = new StringJoiner("\n");
        int depth = 0;
        for (int i = 0; i < tokens.size(); i = lineEnds[i] + 1) {
            String token = tokens.get(i);
            depth -= closes(token) ? 1 : 0;
            if (!token.isBlank()) {
                lines.add(
                        "  ".repeat(Math.min(depth, MAX_INDENT)) + String.join("", tokens.subList(i, lineEnds[i] + 1)));
            }
            depth += opens(token) && lineEnds[i] == i ? 1 : 0;
        }
        return lines.toString();
    }

    /** For each token, the last one of a line that begins with it. */
    private static int[] lineEnds(List<String> tokens) {
        int[] ends = new int[tokens.size()];
        BitSet hasText = new BitSet();
        BitSet hasMarkup = new BitSet();
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < ends.length; i++) {
            String token = tokens.get(i);
            ends[i] = i;
            if (closes(token)) {
                int start = open.pop();
                ends[start] = hasText.get(start) || !hasMarkup.get(start) ? i : start;
            } else if (!open.isEmpty() && !token.isBlank()) {
                (token.startsWith("<") && !token.startsWith("<![") ? hasMarkup : hasText).set(open.element());
            }
            if (opens(token)) {
                open.push(i);
            }
        }
        return ends;
    }

    private static boolean opens(String token) {
        return token.startsWith("<") && "/!?".indexOf(token.charAt(1)) < 0 && !token.endsWith("/>");
    }

    private static boolean closes(String token) {
        return token.startsWith("</");
    }
}
