package mqsh.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;

/** A broker's nodes as a table. A cell is empty where the broker does not tell. */
public final class NodeColumns {
    private NodeColumns() {}

    public static Column[] all() {
        return new Column[] {
            Column.of("NAME", "name"),
            Column.text(
                    "STATE",
                    node -> !node.path("running").asBoolean()
                            ? "down"
                            : node.path("being_drained").asBoolean() ? "maintenance" : "running"),
            Column.text(
                    "UPTIME",
                    node -> node.has("uptime")
                            ? uptime(Duration.ofMillis(node.path("uptime").asLong()))
                            : ""),
            Column.text(
                    "MEMORY",
                    node -> !node.has("mem_limit")
                            ? ""
                            : (node.has("mem_percent") ? node.path("mem_percent") + "%" : size(node.path("mem_used")))
                                    + " of " + size(node.path("mem_limit"))),
            Column.text(
                    "DISK",
                    node -> node.has("disk_percent")
                            ? node.path("disk_percent") + "% used"
                            : node.path("disk_free").isNumber()
                                    ? size(node.path("disk_free")) + " free, alarm at "
                                            + size(node.path("disk_free_limit"))
                                    : ""),
            Column.text(
                    "FILES",
                    node -> node.path("fd_used").isNumber()
                            ? node.path("fd_used") + " of " + node.path("fd_total")
                            : "")
        };
    }

    private static String uptime(Duration time) {
        return time.toDays() > 0
                ? time.toDays() + "d " + time.toHoursPart() + "h"
                : time.toHours() > 0
                        ? time.toHours() + "h " + time.toMinutesPart() + "m"
                        : time.toMinutes() + "m " + time.toSecondsPart() + "s";
    }

    private static String size(JsonNode bytes) {
        double mebibytes = bytes.asDouble() / (1 << 20);
        return mebibytes < 1024 ? Math.round(mebibytes) + " MiB" : Math.round(mebibytes / 102.4) / 10.0 + " GiB";
    }
}
