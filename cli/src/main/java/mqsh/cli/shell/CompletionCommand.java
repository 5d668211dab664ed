package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print the completion script for bash, zsh or fish.",
        footer = {
            "mqsh completion bash > ~/.local/share/bash-completion/completions/mqsh",
            "mqsh completion zsh > ~/.zfunc/_mqsh",
            "mqsh completion fish > ~/.config/fish/completions/mqsh.fish"
        })
public final class CompletionCommand implements Action.Reads {
    enum Kind {
        BASH,
        ZSH,
        FISH
    }

    @Parameters(index = "0", paramLabel = "SHELL", description = "bash, zsh or fish.")
    private Kind shell;

    /** The completion scripts pass this option, with the words typed so far, to get names from the broker. */
    @Option(names = "--names", hidden = true)
    private @Nullable String names;

    @Parameters(index = "1..*", hidden = true)
    private List<String> line = new ArrayList<>();

    /** The listing that this command will run to get the names. Empty if it prints a script. */
    public List<String> listing() {
        return names == null ? List.of() : LiveNames.listing(names, line);
    }

    @Override
    public void run(Invocation invocation) {
        if (names != null) {
            new LiveNames(invocation::session).of(names, line).forEach(invocation.out()::line);
            return;
        }
        // Each row is one single-quoted word in all three shells, so it can hold no quote or backslash.
        String table = Vocabulary.of(invocation.session().commandTree()).all().stream()
                .map(entry -> String.join("|", entry.path(), entry.word(), entry.kind(), entry.description()))
                .map(row -> "    '" + row.replaceAll("['\\\\]", "") + "'")
                .collect(Collectors.joining(shell == Kind.FISH ? " \\\n" : "\n"));
        String resource = "completion." + shell.name().toLowerCase(Locale.ROOT);
        try (InputStream template = requireNonNull(CompletionCommand.class.getResourceAsStream(resource))) {
            invocation
                    .out()
                    .write(new String(template.readAllBytes(), UTF_8)
                            .replace("@TABLE@", table)
                            .getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
