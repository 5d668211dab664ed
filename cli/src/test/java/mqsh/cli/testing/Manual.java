package mqsh.cli.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and docs/, and the shell lines in them. */
public final class Manual {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final String QUOTED = "'([^']*)'|\"([^\"]*)\"";
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED + "|[^\\s'\"])+");

    private Manual() {}

    /** Relative to {@link #ROOT}. */
    public static List<String> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of("README.md"), docs.map(page -> "docs/" + page.getFileName()))
                    .filter(page -> page.endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    public static List<String> pagesWith(Pattern pattern) throws IOException {
        List<String> pages = new ArrayList<>();
        for (String page : pages()) {
            if (!found(pattern, page).isEmpty()) {
                pages.add(page);
            }
        }
        return pages;
    }

    public static List<MatchResult> found(Pattern pattern, String page) throws IOException {
        return pattern.matcher(Files.readString(ROOT.resolve(page))).results().toList();
    }

    /** Without their quotes, and up to a comment. */
    public static List<String> words(String line) {
        return WORD.matcher(line)
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.equals("#"))
                .map(word -> word.replaceAll(QUOTED, "$1$2"))
                .toList();
    }

    public static boolean isOperator(String word) {
        return word.matches("[|&;]+|2?[<>]\\S*");
    }
}
