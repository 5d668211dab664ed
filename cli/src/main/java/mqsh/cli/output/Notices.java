package mqsh.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreadableFileException;
import mqsh.cli.support.Cancellation;
import mqsh.cli.support.Words;

/**
 * Standard error, for one command: notes, errors, questions, and a status line that is erased before any other line.
 */
public final class Notices {
    private static final String ERASE_LINE = "\r\033[K";

    private final Console console;
    private final boolean quiet;
    private boolean statusShown;

    public Notices(Console console, boolean quiet) {
        this.console = console;
        this.quiet = quiet;
    }

    /** What was done or is going on; {@code --quiet} hides it. */
    public void info(String sentence) {
        if (!quiet) {
            line(Escapes.line(sentence));
        }
    }

    /** Lists what a command is about to act on. {@code --quiet} hides the list, unless a question follows. */
    public void table(List<? extends JsonNode> rows, List<Column> columns, boolean beforeQuestion) {
        if (!quiet || beforeQuestion) {
            line(String.join("\n", Table.lines(rows, columns)));
        }
    }

    /** What the user must not miss, and what went wrong. */
    public void warn(String sentence) {
        line("mqsh: " + Escapes.line(Words.withoutPasswords(sentence)));
    }

    /** Prints the text as it is. The caller must escape whatever came from a broker or a file. */
    public synchronized void line(String text) {
        clearStatus();
        write(text + "\n");
    }

    public boolean showsStatus() {
        return console.errIsTerminal() && !quiet;
    }

    public synchronized void status(String text) {
        write(ERASE_LINE + Escapes.line(text));
        statusShown = true;
    }

    public synchronized void clearStatus() {
        if (statusShown) {
            write(ERASE_LINE);
            statusShown = false;
        }
    }

    /**
     * Asks at a terminal before something that cannot be undone. Without a terminal it refuses.
     *
     * @param risk such as {@code queue 'orders' holds 3 messages}
     * @param verb such as {@code Delete}
     */
    public void confirm(String risk, String verb, Cancellation cancellation) {
        confirm(risk, verb, "it", cancellation);
    }

    /** The same with another object of the verb, such as {@code them}. */
    public void confirm(String risk, String verb, String object, Cancellation cancellation) {
        if (!console.inIsTerminal() || !console.errIsTerminal()) {
            throw new RefusedException(
                    risk + ". To " + verb.toLowerCase(Locale.ROOT) + " " + object + " anyway, add --force");
        }
        String answer = ask(risk + ". " + verb + " " + object + "? [y/N] ", cancellation);
        if (!List.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
            throw new RefusedException("nothing was changed");
        }
    }

    /**
     * Reads one line. It never reads ahead or blocks in a read, because the input that follows belongs to the shell.
     */
    public String ask(String prompt, Cancellation cancellation) {
        write(Escapes.line(prompt));
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        try {
            while (true) {
                if (console.in().available() > 0) {
                    int next = console.in().read();
                    if (next < 0 || next == '\n' || next == '\r') {
                        return answer.toString(UTF_8);
                    }
                    answer.write(next);
                } else {
                    cancellation.sleepOrThrow(Duration.ofMillis(20));
                }
            }
        } catch (IOException e) {
            throw new UnreadableFileException("the answer", e);
        }
    }

    private void write(String text) {
        try {
            console.err().write(text.getBytes(UTF_8));
            console.err().flush();
        } catch (IOException ignored) {
            // There is nowhere left to report it, and the exit status still tells the outcome.
        }
    }
}
