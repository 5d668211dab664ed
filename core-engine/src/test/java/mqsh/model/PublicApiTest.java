package mqsh.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PublicApiTest {
    @Test
    void theManualListsTheMarkedTypesAndNoOthers() throws IOException {
        String manual = Files.readString(Path.of("../docs/embedded-broker.md"));
        List<String> listed = manual.lines()
                .filter(line -> line.startsWith("| `mqsh."))
                .flatMap(row -> Pattern.compile("`([A-Z]\\w+)`")
                        .matcher(row)
                        .results()
                        .map(type -> row.split("`", -1)[1] + "." + type.group(1)))
                .toList();

        Path sources = Path.of("src/main/java");
        List<String> marked = new ArrayList<>();
        try (Stream<Path> files = Files.walk(sources)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readAllLines(file).contains("@PublicApi")) {
                    marked.add(sources.relativize(file)
                            .toString()
                            .replace(".java", "")
                            .replace(File.separatorChar, '.'));
                }
            }
        }
        assertThat(listed).isNotEmpty().containsExactlyInAnyOrderElementsOf(marked);
    }
}
