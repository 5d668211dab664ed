package mqsh.cli.command.top;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import mqsh.cli.command.Invocation;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.support.Stty;
import org.jline.utils.Signals;

/**
 * The terminal's alternate screen, with keys read as they are pressed. It uses stty, because JLine allows one system
 * terminal for each process, and the shell may hold it. Ctrl-C stays a signal.
 */
final class Screen implements AutoCloseable {
    /** The alternate screen, no cursor, and lines that are cut instead of wrapped. */
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";

    private final Invocation invocation;
    private final Stty stty;
    private final String savedMode;
    private final AtomicBoolean resized = new AtomicBoolean();
    private final Object earlierHandler = Signals.register("WINCH", () -> resized.set(true));

    Screen(Invocation invocation) {
        this.invocation = invocation;
        this.stty = new Stty(invocation.environment());
        this.savedMode = invocation.console().inIsTerminal() ? stty.run("-g") : "";
        if (!savedMode.isEmpty()) {
            stty.run("-icanon", "-echo", "min", "1");
        }
        write(ENTER);
    }

    /** Whether the terminal was resized since the last call. */
    boolean wasResized() {
        return resized.getAndSet(false);
    }

    void draw(Function<Stty.Size, List<String>> view) {
        Stty.Size size = stty.size();
        List<String> lines = view.apply(size);
        write("\033[H\033[2K" + String.join("\r\n\033[2K", lines.subList(0, Math.min(lines.size(), size.rows()))));
    }

    /** What has been typed since the last call. It never blocks, since what is typed later belongs to the shell. */
    String keys() {
        try {
            InputStream in = invocation.console().in();
            // Not readNBytes, which tries to seek.
            byte[] typed = new byte[invocation.console().inIsTerminal() ? in.available() : 0];
            return new String(typed, 0, Math.max(0, in.read(typed)), UTF_8);
        } catch (IOException e) {
            throw new UnreadableFileException("the keyboard", e);
        }
    }

    @Override
    public void close() {
        Signals.unregister("WINCH", earlierHandler);
        if (!savedMode.isEmpty()) {
            stty.run(savedMode);
        }
        write(LEAVE);
    }

    private void write(String text) {
        invocation.out().write(text.getBytes(UTF_8));
        invocation.out().flush();
    }
}
