package mqsh.cli.driver.stomp;

import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import mqsh.cli.driver.net.TraceLog;
import mqsh.model.account.SecretPatterns;
import mqsh.stomp.Command;
import mqsh.stomp.Frame;
import mqsh.stomp.Heartbeats;
import mqsh.stomp.MessageHeaders;

/** Shows one server's frames for {@code --verbose}, with stars for whatever may be a secret. */
final class FrameLog {
    /** Any other header of CONNECT is the user's own, and may be a token under any name. */
    private static final Set<String> PLAIN_IN_CONNECT = Set.of("accept-version", "host", "login", Heartbeats.HEADER);

    final TraceLog lines = new TraceLog();
    private final Collection<String> secretsOfConnect = new CopyOnWriteArraySet<>();

    void note(String line) {
        lines.note(line);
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
        if (!lines.isOn()) {
            return;
        }
        StringBuilder line = new StringBuilder(direction).append(frame.command());
        frame.headers()
                .forEach((name, value) ->
                        line.append(' ').append(name).append(':').append(isSecret(frame, name, value) ? "***" : value));
        // A server's refusal may quote the frame that it refused.
        if (frame.body().length > 0 && frame.command() != Command.ERROR) {
            line.append(" | ").append(TraceLog.excerpt(frame.body()));
        }
        String shown = line.toString();
        for (String secret : secretsOfConnect) {
            shown = shown.replace(secret, "***");
        }
        note(shown);
    }

    private static boolean isSecret(Frame frame, String name, String value) {
        return frame.command() == Command.CONNECT
                ? !PLAIN_IN_CONNECT.contains(name)
                : name.equals(MessageHeaders.AMQP_PROPERTIES) || SecretPatterns.isSecretHeader(name, value);
    }
}
