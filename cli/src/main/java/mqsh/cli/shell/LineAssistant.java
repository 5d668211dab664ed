package mqsh.cli.shell;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mqsh.cli.output.Escapes;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** Help while a line is typed: completion, colours, and a hint of what comes next. */
final class LineAssistant implements Completer, Highlighter {
    private final Vocabulary vocabulary;
    private final LiveNames names;
    private final Jobs jobs;
    private final boolean coloured;
    private String lastCompleted = "";

    LineAssistant(Vocabulary vocabulary, LiveNames names, Jobs jobs, boolean coloured) {
        this.vocabulary = vocabulary;
        this.names = names;
        this.jobs = jobs;
        this.coloured = coloured;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        lastCompleted = line.line();
        LineParser.Typed typed = LineParser.upTo(line.line(), line.cursor());
        Vocabulary.Place place = vocabulary.place(typed.before());
        if (place.option() == null) {
            List<String> unfit = names.of(InapplicableWords.KIND, typed.before());
            for (Vocabulary.Entry entry : vocabulary.under(place.path())) {
                if ((typed.word().startsWith("-") ? entry.word().startsWith("--") : entry.isCommand())
                        && !unfit.contains(entry.word())) {
                    candidates.add(candidate(entry.word(), entry.description(), true));
                }
            }
        }
        if (place.option() != null || !typed.word().startsWith("-")) {
            values(vocabulary.expected(place), typed).stream()
                    .filter(value -> value.equals(Escapes.line(value)))
                    .forEach(value -> candidates.add(candidate(value, null, !value.endsWith("/"))));
        }
    }

    private List<String> values(String kind, LineParser.Typed typed) {
        return switch (kind) {
            case "text" -> List.of();
            case "job" -> jobs.numbers();
            case "file" -> files(typed.word().substring(0, typed.word().lastIndexOf('/') + 1));
            default -> kind.startsWith("=") ? List.of(kind.substring(1).split(",")) : names.of(kind, typed.before());
        };
    }

    private List<String> files(String folder) {
        try (Stream<Path> files = Files.list(names.session().environment().resolve(Path.of(folder)))) {
            return files.map(file -> folder + file.getFileName() + (Files.isDirectory(file) ? "/" : ""))
                    .toList();
        } catch (IOException | InvalidPathException e) {
            return List.of();
        }
    }

    private static Candidate candidate(String value, @Nullable String description, boolean complete) {
        return new Candidate(value, value, null, description, null, null, complete);
    }

    /** JLine calls it before each redraw, which is also the moment for the hint. */
    @Override
    public AttributedString highlight(LineReader reader, String buffer) {
        // A hint would wipe out the choices that Tab has just listed.
        String hint = coloured && !buffer.equals(lastCompleted) ? hint(buffer) : "";
        reader.setTailTip(hint);
        reader.setAutosuggestion(hint.isEmpty() ? LineReader.SuggestionType.NONE : LineReader.SuggestionType.TAIL_TIP);
        AttributedStringBuilder shown = new AttributedStringBuilder();
        int done = 0;
        for (Statement statement : coloured ? Lexer.statements(buffer) : List.<Statement>of()) {
            List<String> before = new ArrayList<>();
            Vocabulary.Place place = vocabulary.place(before);
            for (Word word : statement.words()) {
                String typed = buffer.substring(word.start(), word.end());
                shown.append(Escapes.block(buffer.substring(done, word.start())));
                shown.styled(style(word, typed, place, word.end() == buffer.length()), Escapes.block(typed));
                done = word.end();
                place = vocabulary.after(place, word.text());
            }
        }
        return shown.append(Escapes.block(buffer.substring(done))).toAttributedString();
    }

    private AttributedStyle style(Word word, String typed, Vocabulary.Place place, boolean beingTyped) {
        if (word.hasVariable()) {
            return AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
        }
        if (!typed.equals(word.text())) {
            return AttributedStyle.DEFAULT.foreground(AttributedStyle.YELLOW);
        }
        List<Vocabulary.Entry> known = vocabulary.under(place.path());
        boolean isOption = typed.startsWith("-");
        if (place.option() != null || !(isOption || known.stream().anyMatch(Vocabulary.Entry::isCommand))) {
            return AttributedStyle.DEFAULT;
        }
        if (isOption) {
            return AttributedStyle.DEFAULT.foreground(AttributedStyle.CYAN);
        }
        return known.stream()
                        .anyMatch(entry -> beingTyped
                                ? entry.word().startsWith(typed)
                                : entry.word().equals(typed))
                ? AttributedStyle.BOLD
                : AttributedStyle.DEFAULT.foreground(AttributedStyle.RED);
    }

    /** After a space: the value that an option wants, the subcommands, or the arguments that are still to come. */
    private String hint(String buffer) {
        LineParser.Typed typed = LineParser.upTo(buffer, buffer.length());
        if (typed.before().isEmpty() || !typed.word().isEmpty() || !buffer.endsWith(" ")) {
            return "";
        }
        Vocabulary.Place place = vocabulary.place(typed.before());
        if (place.option() != null) {
            return place.option().label();
        }
        List<Vocabulary.Entry> known = vocabulary.under(place.path());
        if (!place.path().isEmpty() && known.stream().anyMatch(Vocabulary.Entry::isCommand)) {
            return known.stream()
                    .filter(Vocabulary.Entry::isCommand)
                    .map(Vocabulary.Entry::word)
                    .collect(Collectors.joining("|"));
        }
        return known.stream()
                .filter(Vocabulary.Entry::isArgument)
                .skip(place.arguments())
                .map(Vocabulary.Entry::label)
                .collect(Collectors.joining(" "));
    }
}
