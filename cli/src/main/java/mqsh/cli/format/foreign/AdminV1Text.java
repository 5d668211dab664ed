package mqsh.cli.format.foreign;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mqsh.cli.format.jq.JsonValues;

/**
 * The formats {@code table}, {@code tsv}, {@code kvp} and {@code long} of the rabbitmqadmin that is written in Python.
 * They escape nothing, so a payload's end is known only by its length.
 */
final class AdminV1Text {
    private static final String PROPERTY = "properties.";
    private static final String HEADER = "properties.headers.";

    /** A table has three horizontal bars: above the heading, below it, and at the end. */
    private static final int BARS = 3;

    /** Patterns for the text before and after a payload, for the rest of the message, and for one cell in that rest. */
    private record Layout(Pattern before, Pattern after, Pattern rest, String cell) {
        Layout(String before, String after, String rest, String cell) {
            this(compiled(before), compiled(after), compiled(rest), cell);
        }

        private static Pattern compiled(String regex) {
            return Pattern.compile(regex, Pattern.UNIX_LINES);
        }
    }

    private static final Layout TSV = new Layout(
            "\n*(?:routing_key\texchange\tmessage_count\tpayload\t.*\n)?([^\t\n]*)\t([^\t\n]*)\t\\d+\t",
            "\t(\\d+)\t(string|base64)(?=\t)",
            "(?s)(.*?)\t(?:True|False)(?:\n|$)",
            "\t()([^\t]*)");

    private static final Layout KVP = new Layout(
            "\n*routing_key=\"(.{0,255}?)\" exchange=\"(.{0,255}?)\" message_count=\"\\d+\" payload=\"",
            "\" payload_bytes=\"(\\d+)\" payload_encoding=\"(string|base64)\"",
            "(?s)(.*?) redelivered=\"(?:True|False)\"",
            "(?s) (properties[^=]*)=\"(.*?)\"(?= properties|\\z)");

    private static final Layout LONG = new Layout(
            "[-\\s]*routing_key: (.*)\n *exchange: ?(.*)\n *message_count: \\d+\n *payload: ",
            "\n *payload_bytes: (\\d+)\n *payload_encoding: (string|base64)",
            "(?s)(.*?)\n *redelivered: (?:True|False)\\s*-*",
            "(?s)\n *(properties[^\n]*?): (.*?)(?=\n *properties|\\z)");

    private AdminV1Text() {}

    static List<ObjectNode> messages(String text) {
        if (text.startsWith("+")) {
            return table(text);
        }
        // One character for each byte, so that a payload's length is a difference of positions.
        String bytes = new String(text.getBytes(UTF_8), ISO_8859_1);
        Layout layout = text.startsWith("-") ? LONG : text.startsWith("routing_key=") ? KVP : TSV;
        List<String> heading = List.of(text.lines().findFirst().orElse("").split("\t", -1));
        List<ObjectNode> messages = new ArrayList<>();
        int end = bytes.stripTrailing().length();
        for (int position = 0; position < end; ) {
            Matcher before = layout.before().matcher(bytes).region(position, bytes.length());
            Matcher after = layout.after().matcher(bytes);
            boolean found = before.lookingAt() && after.find(before.end());
            while (found && !after.group(1).equals(payloadBytes(bytes, before.end(), after))) {
                found = after.find();
            }
            Matcher rest = layout.rest().matcher(bytes);
            if (!found || !rest.region(after.end(), bytes.length()).lookingAt()) {
                throw AdminOutput.broken(messages.size());
            }
            Map<String, String> cells = new LinkedHashMap<>(Map.of(
                    "routing_key", utf8(before.group(1)),
                    "exchange", utf8(before.group(2)),
                    "payload_bytes", after.group(1),
                    "payload_encoding", after.group(2)));
            Matcher cell = Pattern.compile(layout.cell()).matcher(utf8(rest.group(1)));
            for (int column = heading.indexOf("payload_encoding") + 1; cell.find(); column++) {
                if (cell.group(1).isEmpty() && column >= heading.size() - 1) {
                    throw AdminOutput.broken(messages.size());
                }
                cells.put(cell.group(1).isEmpty() ? heading.get(column) : cell.group(1), cell.group(2));
            }
            messages.add(message(cells, utf8(bytes.substring(before.end(), after.start()))));
            position = rest.end();
        }
        return messages;
    }

    private static String payloadBytes(String bytes, int start, Matcher after) {
        int length = after.start() - start;
        if (after.group(2).equals("base64") && length > 0) {
            int padding =
                    bytes.startsWith("==", after.start() - 2) ? 2 : bytes.startsWith("=", after.start() - 1) ? 1 : 0;
            length = length / 4 * 3 - padding;
        }
        return Integer.toString(length);
    }

    private static String utf8(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    /** Each cell has as many code points as its part of the bar, line feeds included. */
    private static List<ObjectNode> table(String text) {
        List<ObjectNode> messages = new ArrayList<>();
        List<String> names = List.of();
        String bar = "";
        int bars = 0;
        for (int position = 0; position < text.length(); ) {
            int lineEnd = text.indexOf('\n', position) < 0 ? text.length() : text.indexOf('\n', position);
            String line = text.substring(position, lineEnd).strip();
            if (line.isEmpty() || line.matches("\\+[-+]+")) {
                bar = line.isEmpty() ? bar : line;
                bars += line.isEmpty() ? 0 : 1;
                position = lineEnd + 1;
                continue;
            }
            List<String> row = new ArrayList<>();
            position = bars % BARS == 0 ? -1 : row(text, position, bar, row);
            if (position < 0) {
                throw AdminOutput.broken(messages.size());
            }
            if (bars % BARS == 1) {
                names = row.stream().map(String::strip).toList();
            } else {
                messages.add(tabled(names, row, messages.size()));
            }
        }
        if (bars % BARS != 0) {
            throw AdminOutput.broken(messages.size());
        }
        return messages;
    }

    /** Adds the cells of one row, and returns the position where it ends, or -1 if it is malformed. */
    private static int row(String text, int start, String bar, List<String> into) {
        int position = start;
        for (String dashes : bar.substring(1).split("\\+", -1)) {
            if (!text.startsWith("|", position)) {
                return -1;
            }
            try {
                int end = text.offsetByCodePoints(position + 1, dashes.length());
                if (!dashes.isEmpty()) {
                    into.add(text.substring(position + 2, end - 1));
                }
                position = end;
            } catch (IndexOutOfBoundsException cutShort) {
                return -1;
            }
        }
        return position;
    }

    private static ObjectNode tabled(List<String> names, List<String> row, int before) {
        int column = names.indexOf("payload");
        if (column < 0 || names.size() != row.size()) {
            throw AdminOutput.broken(before);
        }
        Map<String, String> cells = new LinkedHashMap<>();
        for (int i = 0; i < row.size(); i++) {
            cells.put(names.get(i), AdminV2Table.unpadded(row.get(i)));
        }
        String payload = AdminV2Table.unpadded(row.get(column));
        int spaces = "string".equals(cells.get("payload_encoding"))
                ? AdminOutput.payloadBytes(cells) - payload.getBytes(UTF_8).length
                : 0;
        return message(
                cells,
                spaces > 0 && payload.length() + spaces <= row.get(column).length()
                        ? payload + " ".repeat(spaces)
                        : payload);
    }

    /** With {@code --depth}, each property and header has a column. */
    private static ObjectNode message(Map<String, String> cells, String payload) {
        ObjectNode message = AdminOutput.message(cells, payload);
        ObjectNode properties = message.putObject("properties");
        ObjectNode headers = properties.putObject("headers");
        cells.forEach((name, text) -> {
            if (name.startsWith(HEADER) && !text.isEmpty()) {
                headers.set(name.substring(HEADER.length()), guessed(text));
            } else if (name.startsWith(PROPERTY) && !text.isEmpty()) {
                String property = name.substring(PROPERTY.length());
                properties.set(
                        property,
                        property.matches("delivery_mode|priority|timestamp") ? guessed(text) : TextNode.valueOf(text));
            }
        });
        if (cells.keySet().stream().anyMatch(name -> name.startsWith(PROPERTY))) {
            return message.put(
                    ApiMessage.LOST,
                    "rabbitmqadmin's text has already lost the header types, and whatever was nested past --depth."
                            + " What reads as a number is sent as one. Its -f raw_json keeps more, and dump keeps all");
        }
        properties.put("delivery_mode", 2);
        return message.put(
                ApiMessage.LOST,
                "rabbitmqadmin's text has already lost all properties, headers and header types, so the bodies are sent"
                        + " alone, as persistent messages. Its -f raw_json keeps more, and dump keeps all");
    }

    private static JsonNode guessed(String text) {
        JsonNode value = text.matches("True|False")
                ? BooleanNode.valueOf(text.equals("True"))
                : text.matches("-?\\d{1,18}(\\.\\d*[1-9])?") || text.startsWith("[{")
                        ? JsonValues.read(text.getBytes(UTF_8))
                        : null;
        return requireNonNullElse(value, TextNode.valueOf(text));
    }
}
