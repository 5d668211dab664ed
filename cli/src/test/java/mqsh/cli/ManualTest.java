package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import mqsh.cli.command.CommandTrees;
import mqsh.cli.command.Session;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Manual;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What can be checked of the README and docs/ without a broker. {@link TranscriptIT} runs their sessions. */
class ManualTest {
    private static final String PAGES = "mqsh.cli.testing.Manual#pages";
    private static final CommandLine TREE =
            new Session(new CommandTrees(new Commands()), null, null, null, null, null, null, null).commandTree();
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    @Test
    void theReferenceIsCurrent(@TempDir Path home) throws IOException {
        assertThat(Files.readString(Manual.ROOT.resolve("docs/commands.md")))
                .withFailMessage("docs/commands.md is stale. Run scripts/regenerate")
                .isEqualTo(Cli.in(home).ok("manual").out());
    }

    @Test
    void theReadmeListsEveryPage() throws IOException {
        assertThat(Files.readString(Manual.ROOT.resolve("README.md")))
                .contains(Manual.pages().stream()
                        .filter(page -> page.startsWith("docs/"))
                        .map(page -> "(" + page + ")")
                        .toList());
    }

    /** Also those that {@link ShellExamplesIT} does not run. */
    @ParameterizedTest
    @MethodSource(PAGES)
    void everyShellExampleParses(String page) throws IOException {
        for (MatchResult block : Manual.found(BLOCK, page)) {
            for (String line : block.group(1).replace("\\\n", " ").lines().toList()) {
                List<String> words = Manual.words(line).stream()
                        .dropWhile(word -> !word.matches("(scripts/)?mqsh"))
                        .skip(1)
                        .takeWhile(word -> !Manual.isOperator(word))
                        .toList();
                assertThatCode(() -> TREE.parseArgs(words.toArray(String[]::new)))
                        .as("%s: %s", page, line)
                        .doesNotThrowAnyException();
            }
        }
    }

    @Test
    void contributorsAreToldWhichExamplesAreNotRun() throws IOException {
        assertThat(Files.readString(Manual.ROOT.resolve("docs/contributing.md")))
                .contains(Manual.pagesWith(Pattern.compile("(?m)^<!-- not run: ")).stream()
                        .map(page -> "`" + Path.of(page).getFileName() + "`")
                        .toList());
    }

    @ParameterizedTest
    @MethodSource(PAGES)
    void everyLinkLeadsSomewhere(String page) throws IOException {
        Path from = Manual.ROOT.resolve(page);
        for (MatchResult link : Manual.found(LINK, page)) {
            Path target = link.group(1).isEmpty() ? from : from.resolveSibling(link.group(1));
            assertThat(target).as("a link in %s", page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s: %s", page, link.group()).contains(link.group(2));
            }
        }
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }
}
