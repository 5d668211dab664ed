package mqsh.cli.shell;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Secrets;
import mqsh.cli.support.Words;
import org.jspecify.annotations.Nullable;

/**
 * One command, which may span lines.
 *
 * @param line where it starts, counted from 1
 * @param words without a leading {@code mqsh}, so that a line can be pasted from a terminal
 * @param problem why it cannot be run
 * @param unfinished a quote is open, or a backslash ends the text
 */
record Statement(int line, List<Word> words, @Nullable String problem, boolean unfinished) {
    private static final String STAND_IN = "${PASSWORD}";
    private static final String MARK = "\0";

    /** @param output gives what a {@code $(COMMAND)} prints */
    List<String> expand(Map<String, String> variables, Function<Statement, String> output) {
        if (problem != null) {
            throw new UsageException(problem);
        }
        return words.stream().map(word -> word.expand(variables, output)).toList();
    }

    /** As it was typed, but on one line, without comments, and with a variable in place of each password. */
    String withoutPasswords(String source) {
        StringJoiner shown = new StringJoiner(" ");
        for (int i = 0; i < words.size(); i++) {
            Word word = words.get(i);
            String before = i == 0 ? "" : words.get(i - 1).text();
            boolean isValue =
                    before.startsWith("-") || (i == 2 && words.get(0).text().equals("set"));
            String hidden = Secrets.hidden(isValue ? before : "", word.text(), MARK);

            shown.add(
                    !hidden.contains(MARK) || hidesOnlyVariable(word, hidden) ? typed(word, source) : requoted(hidden));
        }
        return shown.toString();
    }

    private static String typed(Word word, String source) {
        StringBuilder typed = new StringBuilder();
        int at = word.start();
        for (Word.Substitution inner : word.substitutions()) {
            typed.append(source, at, inner.start())
                    .append("$(")
                    .append(inner.command().withoutPasswords(source))
                    .append(')');
            at = inner.end();
        }
        return typed.append(source, at, word.end()).toString();
    }

    private static boolean hidesOnlyVariable(Word word, String hidden) {
        return word.parts().stream()
                .filter(part -> part instanceof Word.Substitution
                        || (part instanceof Word.Variable variable && variable.otherwise() == null))
                .anyMatch(part -> hidden.replace(MARK, Word.text(part)).equals(word.text()));
    }

    private static String requoted(String hidden) {
        return Stream.of(hidden.split(MARK, -1))
                .map(piece -> piece.isEmpty() ? "" : Words.shellWord(piece))
                .collect(Collectors.joining(STAND_IN));
    }
}
