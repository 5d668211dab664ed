package mqsh.cli.command.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.command.Action;
import mqsh.cli.command.HelpPages;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.error.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "manual",
        description = "Print every option of one command or of all, or write man pages.",
        footer = {"mqsh manual send", "mqsh manual | less", "mqsh manual --man ~/.local/share/man"})
public final class ManualCommand implements Action.Reads {
    @Parameters(paramLabel = "COMMAND", description = "Such as send, or queue list.")
    private List<String> command = new ArrayList<>();

    @Option(names = "--man", paramLabel = "DIR", description = "Write man pages into DIR/man1.")
    private @Nullable Path man;

    @Override
    public void run(Invocation invocation) {
        CommandLine tree = invocation.session().commandTree();
        CommandReference root = CommandReference.of(tree);
        if (!command.isEmpty()) {
            if (man != null) {
                throw new UsageException("--man writes every page. Leave out the command");
            }
            invocation.out().line(HelpPages.inFull(command, invocation).stripTrailing());
            return;
        }
        if (man == null) {
            invocation.out().write((Markdown.of(root) + "\n").getBytes(UTF_8));
            return;
        }
        Path folder = invocation.environment().resolve(man).resolve("man1");
        try {
            Files.createDirectories(folder);
            Files.writeString(
                    folder.resolve("mqsh.1"),
                    ManPage.ofRoot(root, tree.getCommandSpec().usageMessage().exitCodeList()));
            for (CommandReference command : root.subcommands()) {
                Files.writeString(folder.resolve(command.slug() + ".1"), ManPage.ofCommand(command));
            }
        } catch (IOException e) {
            throw new UnexpectedException("cannot write man pages into " + folder + ": " + e, e);
        }
        invocation.notices().info("Wrote man pages into " + folder);
    }
}
