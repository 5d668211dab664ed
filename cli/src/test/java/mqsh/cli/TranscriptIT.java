package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.testing.Cli;
import mqsh.cli.testing.Manual;
import mqsh.cli.testing.Outcome;
import mqsh.junit.BrokerExtension;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the sessions that the README and docs/ show. docs/contributing.md says how they are written. */
class TranscriptIT {
    private static final Pattern SESSION = Pattern.compile("(?ms)^(```console|<!-- set-up)\n(.*?)^(?:```|-->)$");
    private static final Pattern STEP = Pattern.compile("(?m)^\\$ ((?:.*\\\\\n)*.*)\n((?:(?!\\$ ).*\n)*)");
    private static final Pattern EXIT = Pattern.compile("# exit (\\d+)");

    @RegisterExtension
    final BrokerExtension other = new BrokerExtension();

    static List<String> pagesWithSessions() throws IOException {
        List<String> pages = Manual.pagesWith(SESSION);
        assertThat(pages).contains("README.md", "docs/recipes.md");
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pagesWithSessions")
    void whatThePageShowsIsWhatHappens(String page, @TempDir Path home) throws Exception {
        Path scripts = Files.createSymbolicLink(home.resolve("scripts"), Manual.ROOT.resolve("scripts"));
        Cli mqsh = Cli.in(home)
                .with("NO_COLOR", "1")
                .with("OTHER_URL", other.amqpUrl())
                .with("OTHER_API", other.apiUrl());
        List<String> differences = new ArrayList<>();
        try {
            for (MatchResult session : Manual.found(SESSION, page)) {
                boolean shown = session.group(1).equals("```console");
                for (MatchResult step : STEP.matcher(session.group(2)).results().toList()) {
                    String line = step.group(1).replace("\\\n", " ");
                    Outcome outcome = run(mqsh, line);
                    Matcher exit = EXIT.matcher(line);
                    int status = exit.find() ? Integer.parseInt(exit.group(1)) : 0;
                    if (outcome.status() != status || (shown && !shows(step.group(2), outcome.out()))) {
                        differences.add("$ " + line + "\n" + outcome.out() + "(exit " + outcome.status() + ")\n");
                    }
                }
            }
        } finally {
            mqsh.run("local", "stop");
            Files.delete(scripts);
        }
        assertThat(differences)
                .withFailMessage("%s does not show what these do:%n%s", page, String.join("\n", differences))
                .isEmpty();
    }

    /** Gives both streams as one, as a terminal shows them. Only a line that needs bash pays for real processes. */
    private static Outcome run(Cli mqsh, String line) throws IOException, InterruptedException {
        List<String> words = Manual.words(line);
        if (!words.get(0).equals("mqsh") || line.contains("$") || words.stream().anyMatch(Manual::isOperator)) {
            return mqsh.bash("exec 2>&1; set -o pipefail; " + line);
        }
        return mqsh.atTerminal().runWithOneStream(words.subList(1, words.size()));
    }

    private static boolean shows(String shown, String actual) {
        String screen = actual.replaceAll("(?md)^.*\r(\\e\\[2?K)?", "").replaceAll("(?m) +$", "");
        return Pattern.compile(Pattern.quote(shown.strip()).replace("…", "\\E.*\\Q"), Pattern.DOTALL)
                .matcher(screen.strip())
                .matches();
    }
}
