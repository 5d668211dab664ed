package mqsh.cli.driver.net;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import mqsh.cli.driver.Tracing;
import mqsh.cli.support.Words;
import mqsh.model.Utf8;
import mqsh.model.account.SecretPatterns;

/** Passes the lines of {@code --verbose} to the command that asked for them last, since a shell's commands share connections. */
public final class TraceLog implements Tracing {
    private static final int SHOWN_CHARACTERS = 200;

    private final Deque<Consumer<String>> readers = new ConcurrentLinkedDeque<>();

    @Override
    public Runnable trace(Consumer<String> reader) {
        readers.addFirst(reader);
        return () -> readers.remove(reader);
    }

    public boolean isOn() {
        return !readers.isEmpty();
    }

    /** Leaves out the password of any URL in the line. */
    public void note(String line) {
        Consumer<String> reader = readers.peekFirst();
        if (reader != null) {
            reader.accept(SecretPatterns.hiddenInProse(line));
        }
    }

    /** The start of a body if it is text, and otherwise its size. */
    public static String excerpt(byte[] body) {
        String text = Utf8.decodeOrNull(body);
        if (text == null) {
            return Words.count(body.length, "byte");
        }
        return text.length() <= SHOWN_CHARACTERS
                ? text
                : text.substring(0, SHOWN_CHARACTERS) + "... (" + Words.count(body.length, "byte") + ")";
    }
}
