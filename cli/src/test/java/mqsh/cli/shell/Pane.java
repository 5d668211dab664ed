package mqsh.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mqsh.cli.testing.Cli;
import org.awaitility.core.ConditionFactory;

/** A program on a real pseudo-terminal, in a tmux server of its own. */
public final class Pane implements AutoCloseable {
    private final Cli cli;

    /** The command is a line for bash, in which {@code mqsh} is the launcher. */
    Pane(Cli cli, String command) {
        this(cli, command, 250, 100);
    }

    public Pane(Cli cli, String command, int columns, int rows) {
        this.cli = cli.with("PATH", Cli.launcher().getParent() + File.pathSeparator + System.getenv("PATH"));
        tmux(
                "new-session",
                "-d",
                "-x",
                "" + columns,
                "-y",
                "" + rows,
                "bash",
                "-c",
                command + "; echo ended with $?; cat");
    }

    public Pane resize(int columns, int rows) {
        tmux("resize-window", "-x", "" + columns, "-y", "" + rows);
        return this;
    }

    public Pane type(String text) {
        tmux("send-keys", "-l", "--", text);
        return this;
    }

    public Pane press(String key) {
        tmux("send-keys", key);
        return this;
    }

    public Pane enter(String line) {
        return type(line).press("Enter");
    }

    public Pane shows(String text) {
        polling().untilAsserted(() -> assertThat(screen()).contains(text));
        return this;
    }

    public Pane endsWith(String text) {
        polling().untilAsserted(() -> assertThat(screen()).endsWith(text));
        return this;
    }

    public String screen() {
        return tmux("capture-pane", "-p").stripTrailing();
    }

    public String colours() {
        return tmux("capture-pane", "-p", "-e");
    }

    private static ConditionFactory polling() {
        return await().atMost(Duration.ofSeconds(40)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(25));
    }

    private String tmux(String... arguments) {
        List<String> command = new ArrayList<>(List.of("tmux", "-u", "-f", "/dev/null", "-S", "tmux.socket"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = cli.process().command(command).redirectErrorStream(true);
        builder.environment().keySet().removeAll(List.of("TMUX", "NO_COLOR"));
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        tmux("kill-server");
    }
}
