package mqsh.cli.shell;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads statements with a POSIX shell's quotes, backslashes, comments, variables and {@code $(COMMAND)}. What a POSIX shell would take for
 * an operator is refused rather than passed on as text. It never throws, so that it also serves a half-typed line.
 */
final class Lexer {
    private static final Pattern VARIABLE =
            Pattern.compile("\\$(?:([A-Za-z_]\\w*+)|\\{([A-Za-z_]\\w*+)(?::-([^}$`'\"\\\\\\n]*+))?})");

    private static final int MAX_DEPTH = 16;

    private final String text;

    /** How many {@code $(} are open around what this one reads. */
    private final int depth;

    private final List<Word.Part> parts = new ArrayList<>();
    private final StringBuilder literal = new StringBuilder();
    private int at;
    private @Nullable String problem;
    private boolean unfinished;

    private Lexer(String text, int at, int depth) {
        this.text = text;
        this.at = at;
        this.depth = depth;
    }

    /** The statements in the text, without empty ones. */
    static List<Statement> statements(String text) {
        Lexer lexer = new Lexer(text, 0, 0);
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
        while (at < text.length() && !atClosing() && !skip("\n")) {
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

    private boolean atClosing() {
        return depth > 0 && text.startsWith(")", at);
    }

    private Word word() {
        int start = at;
        parts.clear();
        if (text.startsWith("~/", at)) {
            at++;
            parts.add(new Word.Variable("HOME", null));
        }
        while (at < text.length() && " \t\n".indexOf(text.charAt(at)) < 0 && !atClosing()) {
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

    /** One character, variable or command, outside single quotes. */
    private void character() {
        if (text.startsWith("$(", at) && depth < MAX_DEPTH) {
            substitution();
            return;
        }
        char c = text.charAt(at);
        if (text.startsWith("$(", at)) {
            refuse("$(...) is nested more than " + MAX_DEPTH + " deep");
        }
        if (c == '$') {
            Matcher variable = VARIABLE.matcher(text).region(at, text.length());
            if (variable.lookingAt()) {
                endLiteral();
                parts.add(
                        new Word.Variable(requireNonNullElse(variable.group(1), variable.group(2)), variable.group(3)));
                at = variable.end();
                return;
            }
        }
        if (c == '`'
                || (c == '$' && at + 1 < text.length() && "({0123456789?$!#@*-".indexOf(text.charAt(at + 1)) >= 0)) {
            refuse("only $NAME, ${NAME}, ${NAME:-default} and $(COMMAND) are replaced. To keep a " + c
                    + ", put it in single quotes");
        }
        literal.append(c);
        at++;
    }

    private void substitution() {
        endLiteral();
        int start = at;
        Lexer inner = new Lexer(text, at + 2, depth + 1);
        Statement command = inner.statement(0);
        boolean closed =
                inner.atClosing() && (text.charAt(inner.at - 1) != '\n' || text.startsWith("\\\n", inner.at - 2));
        at = closed ? inner.at + 1 : inner.at;

        unfinished |= command.unfinished();
        if (command.problem() != null) {
            refuse(command.problem());
        } else if (!closed) {
            refuse("a $( is not closed on its line. To go on, end the line with a backslash");
            at -= text.charAt(at - 1) == '\n' ? 1 : 0;
        } else if (command.words().isEmpty()) {
            refuse("$() holds no command");
        }
        parts.add(new Word.Substitution(start, at, command));
    }

    private void endLiteral() {
        if (!literal.isEmpty()) {
            parts.add(new Word.Text(literal.toString()));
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
