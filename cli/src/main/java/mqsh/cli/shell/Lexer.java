package mqsh.cli.shell;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads statements with a POSIX shell's quotes, backslashes, comments and variables. What a POSIX shell would take for
 * an operator is refused rather than passed on as text. It never throws, so that it also serves a half-typed line.
 */
final class Lexer {
    private static final Pattern VARIABLE =
            Pattern.compile("\\$(?:([A-Za-z_]\\w*+)|\\{([A-Za-z_]\\w*+)(?::-([^}$`'\"\\\\\\n]*+))?})");

    private final String text;
    private final List<Word.Part> parts = new ArrayList<>();
    private final StringBuilder literal = new StringBuilder();
    private int at;
    private @Nullable String problem;
    private boolean unfinished;

    private Lexer(String text) {
        this.text = text;
    }

    /** Those that have words. */
    static List<Statement> statements(String text) {
        Lexer lexer = new Lexer(text);
        List<Statement> statements = new ArrayList<>();
        int line = 1;
        while (lexer.at < text.length()) {
            int start = lexer.at;
            Statement statement = lexer.statement(line);
            if (!statement.words().isEmpty() || statement.unfinished()) {
                statements.add(statement);
            }
            line += (int) text.substring(start, lexer.at)
                    .chars()
                    .filter(c -> c == '\n')
                    .count();
        }
        return statements;
    }

    private Statement statement(int line) {
        problem = null;
        List<Word> words = new ArrayList<>();
        while (at < text.length() && !skip("\n")) {
            if (text.charAt(at) == '#') {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (!skip(" ") && !skip("\t") && !skip("\\\n")) {
                words.add(word());
            }
        }
        if (!words.isEmpty()
                && words.get(0).text().equals("mqsh")
                && words.get(0).end() < text.length()) {
            words.remove(0);
        }
        return new Statement(line, words, problem, unfinished);
    }

    private Word word() {
        int start = at;
        parts.clear();
        if (text.startsWith("~/", at)) {
            at++;
            parts.add(new Word.Part("HOME", null));
        }
        while (at < text.length() && " \t\n".indexOf(text.charAt(at)) < 0) {
            char c = text.charAt(at);
            if (c == '\'' || c == '"') {
                quoted(c);
            } else if (c == '\\') {
                escaped();
            } else {
                if ("|&;<>()".indexOf(c) >= 0) {
                    refuse(
                            c == '&'
                                    ? "quote the &; to listen in the background, use --background"
                                    : "quote the " + c
                                            + ": there are no pipes, redirections or lists here. For those, run mqsh from bash");
                } else if (text.startsWith("$'", at) || text.startsWith("$\"", at)) {
                    refuse("$'...' is not supported. Use plain quotes");
                }
                character();
            }
        }
        endLiteral();
        return new Word(start, at, List.copyOf(parts));
    }

    private void quoted(char quote) {
        at++;
        while (at < text.length() && text.charAt(at) != quote) {
            if (quote == '\'') {
                literal.append(text.charAt(at++));
            } else if (text.charAt(at) == '\\'
                    && at + 1 < text.length()
                    && "\"\\$`\n".indexOf(text.charAt(at + 1)) >= 0) {
                escaped();
            } else {
                character();
            }
        }
        if (!skip(String.valueOf(quote))) {
            unfinished = true;
            problem = "a " + quote + " is never closed";
        }
    }

    private void escaped() {
        at++;
        if (at == text.length()) {
            unfinished = true;
            refuse("nothing follows the last backslash");
        } else if (!skip("\n")) {
            literal.append(text.charAt(at++));
        }
    }

    /** One character, or one variable, outside single quotes. */
    private void character() {
        char c = text.charAt(at);
        if (c == '$') {
            Matcher variable = VARIABLE.matcher(text).region(at, text.length());
            if (variable.lookingAt()) {
                endLiteral();
                parts.add(new Word.Part(requireNonNullElse(variable.group(1), variable.group(2)), variable.group(3)));
                at = variable.end();
                return;
            }
        }
        if (c == '`'
                || (c == '$' && at + 1 < text.length() && "({0123456789?$!#@*-".indexOf(text.charAt(at + 1)) >= 0)) {
            refuse("only $NAME, ${NAME} and ${NAME:-default} are replaced. To keep a " + c
                    + ", put it in single quotes");
        }
        literal.append(c);
        at++;
    }

    private void endLiteral() {
        if (!literal.isEmpty()) {
            parts.add(new Word.Part(null, literal.toString()));
            literal.setLength(0);
        }
    }

    private boolean skip(String expected) {
        boolean there = text.startsWith(expected, at);
        at += there ? expected.length() : 0;
        return there;
    }

    private void refuse(String why) {
        problem = requireNonNullElse(problem, why);
    }
}
