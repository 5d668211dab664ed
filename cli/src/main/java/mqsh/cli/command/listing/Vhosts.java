package mqsh.cli.command.listing;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Target;

/** Reaches the virtual host that each row is in. */
public final class Vhosts {
    private Vhosts() {}

    /** Calls once for each virtual host. One that was not chosen is open only meanwhile, as there may be thousands. */
    public static void visit(
            Invocation invocation, List<JsonNode> rows, boolean allVhosts, BiConsumer<Broker, List<JsonNode>> work) {
        if (!allVhosts || rows.stream().noneMatch(row -> row.has("vhost"))) {
            work.accept(invocation.broker(), rows);
            return;
        }
        Map<String, List<JsonNode>> groups = new LinkedHashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(row.path("vhost").asText(), vhost -> new ArrayList<>())
                .add(row));
        groups.forEach((vhost, group) -> {
            Target there = invocation.target().withVhost(vhost);
            try (Broker broker =
                    invocation.session().connections().driver(there).open(there, invocation.environment())) {
                work.accept(broker, group);
            }
        });
    }
}
