package mqsh.cli.format.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mqsh.cli.format.jq.JsonValues;
import mqsh.cli.support.Json;

/**
 * The table of rabbitmqadmin 2, in each of its styles. A message takes as many lines as its payload or its properties
 * need, and a cell is as wide as it looks on a terminal.
 */
final class AdminV2Table {
    private static final List<String> COLUMNS = List.of(
            "payload_bytes",
            "redelivered",
            "exchange",
            "routing_key",
            "message_count",
            "properties",
            "payload",
            "payload_encoding");
    private static final int PROPERTIES = COLUMNS.indexOf("properties");
    private static final int PAYLOAD = COLUMNS.indexOf("payload");
    private static final Pattern HEADING = Pattern.compile("\\W*" + String.join("\\W+", COLUMNS) + "\\W*");
    private static final Pattern RULE = Pattern.compile("[-+|.:\\u2500-\\u257f]*\\s*");

    /** The space, the border and the space between two cells. */
    private static final int GAP = 3;

    private final List<ObjectNode> messages = new ArrayList<>();
    private final List<List<String>> row = new ArrayList<>();
    private int[] starts = {};
    private int border;

    /** How much of a line follows the payload's cell. */
    private int tail;

    private AdminV2Table() {}

    static List<ObjectNode> messages(String text) {
        AdminV2Table table = new AdminV2Table();
        for (String line : text.split("\n", -1)) {
            if (HEADING.matcher(line).matches()) {
                table.endRow();
                table.starts = Pattern.compile("\\w+")
                        .matcher(line)
                        .results()
                        .mapToInt(MatchResult::start)
                        .toArray();
                table.tail = line.length() - table.starts[PAYLOAD + 1] + GAP;
                table.border = line.charAt(table.starts[1] - 2);
            } else if (!RULE.matcher(line).matches() || (table.border == ' ' && line.startsWith(" "))) {
                table.add(line);
            }
        }
        List<String> lines = text.strip().lines().toList();
        if (RULE.matcher(lines.get(0)).matches()
                && !RULE.matcher(lines.get(lines.size() - 1)).matches()) {
            // The last message may lack some of its properties.
            throw AdminOutput.broken(table.messages.size());
        }
        table.endRow();
        return table.messages;
    }

    private void add(String line) {
        List<String> cells = cells(line.codePoints().toArray());
        if (!cells.get(0).isBlank()) {
            endRow();
        }
        row.add(cells);
    }

    private List<String> cells(int[] line) {
        if (starts.length == 0) {
            throw AdminOutput.broken(messages.size());
        }
        List<String> cells = new ArrayList<>();
        int start = starts[0];
        for (int column = 0; column < COLUMNS.size(); column++) {
            int end = line.length;
            if (column == PAYLOAD) {
                // The payload's end is measured from the right, because no wide characters follow it.
                end = border == ' '
                        ? line.length - tail
                        : gapBefore(line, line.length - "string".length() - GAP, start);
            } else if (column < PAYLOAD) {
                end = gapBefore(line, start + width(column), start);
            }
            if (end < Math.min(start, line.length)) {
                throw AdminOutput.broken(messages.size());
            }
            int from = Math.min(start, line.length);
            cells.add(new String(line, from, Math.min(end, line.length) - from));
            start = end + GAP;
        }
        return cells;
    }

    private int width(int column) {
        return starts[column + 1] - starts[column] - GAP;
    }

    /** Finds the gap after a cell. Wide characters put it before the expected index, and zero-width ones after it. */
    private int gapBefore(int[] line, int expected, int least) {
        if (border == ' ') {
            return expected;
        }
        IntPredicate isGap = at -> at >= least && at + 1 < line.length && line[at] == ' ' && line[at + 1] == border;
        return IntStream.concat(
                        IntStream.iterate(expected, at -> at >= least, at -> at - 1),
                        IntStream.range(expected, line.length))
                .filter(isGap)
                .findFirst()
                .orElse(-1);
    }

    private void endRow() {
        if (row.isEmpty()) {
            return;
        }
        Map<String, String> cells = new HashMap<>();
        for (int column = 0; column < COLUMNS.size(); column++) {
            cells.put(COLUMNS.get(column), unpadded(row.get(0).get(column)));
        }
        cells.computeIfPresent("payload_encoding", (name, cell) -> cell.replaceAll("\\W", ""));
        if (AdminOutput.payloadBytes(cells) < 0
                || !cells.getOrDefault("redelivered", "").matches("true|false")) {
            throw AdminOutput.broken(messages.size());
        }
        ObjectNode properties = properties();
        List<String> lines =
                row.stream().map(line -> unpadded(line.get(PAYLOAD))).toList();
        String payload = String.join("\n", lines);
        // The properties end in a line feed. Only lines past theirs are certainly the payload's.
        boolean filled = row.size() <= properties.size() + 1;
        int last = payload.length();
        while (filled && last > 0 && payload.charAt(last - 1) == '\n') {
            last--;
        }
        String certain = payload.substring(0, last);
        boolean isText = "string".equals(cells.get("payload_encoding"));
        int missing = isText ? AdminOutput.payloadBytes(cells) - certain.getBytes(UTF_8).length : 0;
        ObjectNode message = AdminOutput.message(cells, certain + ending(missing, certain, payload.length() - last));
        message.set("properties", properties);
        messages.add(missing > 0 ? message.put(ApiMessage.PADDED, true) : message);
        row.clear();
    }

    /**
     * The trailing spaces or line feed that the cell's padding hides, if the payload's length allows only one answer.
     */
    private String ending(int missing, String certain, int spareLines) {
        if (missing <= 0 || certain.contains("\n")) {
            return "";
        }
        int room = row.get(0).get(PAYLOAD).length() - certain.length();
        if (spareLines == 0 && missing <= room) {
            return " ".repeat(missing);
        }
        return room == 0 && missing == 1 && spareLines > 0 ? "\n" : "";
    }

    private ObjectNode properties() {
        ObjectNode properties = Json.object();
        for (List<String> line : row) {
            String[] pair = line.get(PROPERTIES).split(": ", 2);
            JsonNode value = pair.length == 2 ? JsonValues.read(pair[1].getBytes(UTF_8)) : null;
            if (value != null) {
                properties.set(pair[0], value);
            } else if (!line.get(PROPERTIES).isBlank()) {
                throw AdminOutput.broken(messages.size());
            }
        }
        return properties;
    }

    static String unpadded(String cell) {
        int end = cell.length();
        while (end > 0 && cell.charAt(end - 1) == ' ') {
            end--;
        }
        return cell.substring(0, end);
    }
}
