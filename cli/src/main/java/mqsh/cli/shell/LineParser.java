package mqsh.cli.shell;

import java.util.ArrayList;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Shows JLine the words of the statement at the cursor, and asks for another line while one is unfinished. */
final class LineParser implements Parser {
    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE
                && Lexer.statements(line).stream().anyMatch(Statement::unfinished)) {
            throw new EOFError(-1, -1, "unfinished", "");
        }
        return upTo(line, cursor);
    }

    /** The last word is the one being typed, and is empty after a space. */
    static Typed upTo(String line, int cursor) {
        // Appending a letter makes the lexer report the word at the cursor even if it is empty, except in a comment.
        List<Statement> statements = Lexer.statements(line.substring(0, cursor) + "x");
        List<Word> words = statements.isEmpty()
                ? List.of()
                : statements.get(statements.size() - 1).words();
        words = innermost(words, cursor);
        if (words.isEmpty() || words.get(words.size() - 1).end() <= cursor) {
            return new Typed(line, cursor, List.of("#"), 0);
        }
        List<String> texts = new ArrayList<>(words.stream().map(Word::text).toList());
        String last = texts.remove(texts.size() - 1);
        texts.add(last.substring(0, last.length() - 1));
        return new Typed(
                line, cursor, texts, cursor - words.get(words.size() - 1).start());
    }

    /** Inside an open {@code $(}, that command is the one being typed. */
    private static List<Word> innermost(List<Word> words, int cursor) {
        return words.stream()
                .flatMap(word -> word.substitutions().stream())
                .filter(inner -> inner.end() > cursor)
                .findFirst()
                .map(inner -> innermost(inner.command().words(), cursor))
                .orElse(words);
    }

    record Typed(String line, int cursor, List<String> words, int rawWordLength) implements CompletingParsedLine {
        List<String> before() {
            return words.subList(0, wordIndex());
        }

        @Override
        public String word() {
            return words.get(wordIndex());
        }

        @Override
        public int wordCursor() {
            return word().length();
        }

        @Override
        public int wordIndex() {
            return words.size() - 1;
        }

        @Override
        public int rawWordCursor() {
            return rawWordLength;
        }

        /** A name from a broker stays one word of text, whatever it holds. */
        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate.toString().replaceAll("[^\\p{L}\\p{N}_./:=@%+,-]", "\\\\$0");
        }
    }
}
