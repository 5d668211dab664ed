package mqsh.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import mqsh.cli.testing.Manual;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the manual's Java snippets, each in the frame that stands before it. See docs/contributing.md. */
class JavaExamplesTest {
    private static final Pattern SNIPPET = Pattern.compile("(?m)^(?:<!-- frame\n([^`]*?)-->\n)?```java\n([^`]*)```$");

    static List<String> pagesWithSnippets() throws IOException {
        List<String> pages = Manual.pagesWith(SNIPPET);
        assertThat(pages).contains("docs/testing.md");
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pagesWithSnippets")
    void everySnippetCompiles(String page, @TempDir Path folder) throws IOException {
        for (MatchResult snippet : Manual.found(SNIPPET, page)) {
            String frame = snippet.group(1) == null ? "…" : snippet.group(1);
            assertThat(frame).as("the snippet's place in a frame of %s", page).contains("…");
            Path source = Files.writeString(folder.resolve("Example.java"), frame.replace("…", snippet.group(2)));
            ByteArrayOutputStream errors = new ByteArrayOutputStream();
            String[] arguments = {"-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()};

            int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments);

            assertThat(status)
                    .as("%s:%n%s", page, errors.toString(StandardCharsets.UTF_8))
                    .isZero();
        }
    }
}
