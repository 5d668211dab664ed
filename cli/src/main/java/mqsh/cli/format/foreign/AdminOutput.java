package mqsh.cli.format.foreign;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.error.Failure;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Json;
import mqsh.model.Utf8;

/** Turns the text that rabbitmqadmin's {@code get} prints back into the management API's messages. */
public final class AdminOutput {
    private static final Pattern FIRST_LINE = Pattern.compile(
            "[-+.╭┌][-+.─┬]{14}|[| ]*payload_bytes +\\S? +redelivered|routing_key(\t|=\")|No items\\s*$");

    private static final Pattern WITHOUT_HEADING = Pattern.compile("\\d+ +(true|false) ");

    private AdminOutput() {}

    /** Whether an input whose first non-blank line starts like this is rabbitmqadmin's output. */
    public static boolean begins(String line) {
        return FIRST_LINE.matcher(line).lookingAt()
                || WITHOUT_HEADING.matcher(line).lookingAt();
    }

    /** Throws {@link UsageException} unless every message can be read. */
    public static List<ObjectNode> messages(byte[] output) {
        String text = Utf8.decodeOrNull(output);
        if (text == null) {
            throw new UsageException("rabbitmqadmin's output is UTF-8, and this is not");
        }
        // Line ends are normalised. If that removes a payload's own carriage return, the check of its length fails
        // later.
        Matcher lineEnd = Pattern.compile("\r\n?|\n").matcher(text);
        text = (lineEnd.find() ? text.replace(lineEnd.group(), "\n") : text).replaceFirst("^\\s*\n", "");
        if (text.strip().equals("No items")) {
            return List.of();
        }
        if (WITHOUT_HEADING.matcher(text).lookingAt()) {
            throw new UsageException(
                    "rabbitmqadmin --non-interactive prints line ends as commas, so its bodies cannot be"
                            + " restored. Get them without that option, or with mqsh dump");
        }
        List<String> top = text.lines().limit(2).toList();
        boolean second = top.stream().anyMatch(line -> line.matches("\\W*payload_bytes\\W+redelivered\\W.*"));
        return second ? AdminV2Table.messages(text) : AdminV1Text.messages(text);
    }

    static Failure broken(int whole) {
        return new UsageException("rabbitmqadmin's output breaks off or was changed at message " + (whole + 1)
                + ", or is not that of get with its payloads");
    }

    /** A message with the fields that both rabbitmqadmin 1 and 2 print. */
    static ObjectNode message(Map<String, String> cells, String payload) {
        ObjectNode message = Json.object().put("payload", payload);
        for (String name : List.of("exchange", "routing_key", "payload_encoding")) {
            message.put(name, cells.get(name));
        }
        return message.put("payload_bytes", payloadBytes(cells));
    }

    /** The payload's declared length, or -1 if that is not a number. */
    static int payloadBytes(Map<String, String> cells) {
        String number = cells.getOrDefault("payload_bytes", "");
        return number.matches("\\d{1,9}") ? Integer.parseInt(number) : -1;
    }
}
