package mqsh.cli.driver.stomp;

import java.util.Collection;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import mqsh.cli.support.Words;
import mqsh.model.Utf8;
import mqsh.model.account.SecretPatterns;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Heartbeats;

/** Words what crosses one server's connections, for whichever command last asked. It hides what may be a secret. */
final class FrameLog {
    private static final int SHOWN_CHARACTERS = 200;

    /** Any other header of CONNECT is the user's own, and may be a token under any name. */
    private static final Set<String> PLAIN_IN_CONNECT = Set.of("accept-version", "host", "login", Heartbeats.HEADER);

    private static final Pattern CREDENTIALS = Pattern.compile("(?is)\\s*(bearer|basic)\\s.*");

    private final Deque<Consumer<String>> readers = new ConcurrentLinkedDeque<>();
    private final Collection<String> secretsOfConnect = new CopyOnWriteArraySet<>();

    Runnable add(Consumer<String> reader) {
        readers.addFirst(reader);
        return () -> readers.remove(reader);
    }

    void note(String line) {
        Consumer<String> reader = readers.peekFirst();
        if (reader != null) {
            reader.accept(line);
        }
    }

    void sent(Frame frame) {
        if (frame.command() == Command.CONNECT) {
            frame.headers().forEach((name, value) -> {
                // Hiding a word as short as "guest" would garble names, and it protects nothing.
                if (!PLAIN_IN_CONNECT.contains(name) && value.length() > "guest".length()) {
                    secretsOfConnect.add(value);
                }
            });
        }
        show("> ", frame);
    }

    void received(Frame frame) {
        show("< ", frame);
    }

    private void show(String direction, Frame frame) {
        if (readers.isEmpty()) {
            return;
        }
        StringBuilder line = new StringBuilder(direction).append(frame.command());
        frame.headers()
                .forEach((name, value) ->
                        line.append(' ').append(name).append(':').append(isSecret(frame, name, value) ? "***" : value));
        // A server's refusal may quote the frame that it refused.
        if (frame.body().length > 0 && frame.command() != Command.ERROR) {
            line.append(" | ").append(body(frame.body()));
        }
        String shown = SecretPatterns.hiddenInProse(line.toString());
        for (String secret : secretsOfConnect) {
            shown = shown.replace(secret, "***");
        }
        note(shown);
    }

    private static boolean isSecret(Frame frame, String name, String value) {
        return frame.command() == Command.CONNECT
                ? !PLAIN_IN_CONNECT.contains(name)
                : SecretPatterns.isSecretField(name)
                        || name.matches("(?i).*(jwt|auth).*")
                        || CREDENTIALS.matcher(value).matches();
    }

    private static String body(byte[] body) {
        String text = Utf8.decodeOrNull(body);
        if (text == null) {
            return Words.count(body.length, "byte");
        }
        return text.length() <= SHOWN_CHARACTERS
                ? text
                : text.substring(0, SHOWN_CHARACTERS) + "... (" + Words.count(body.length, "byte") + ")";
    }
}
