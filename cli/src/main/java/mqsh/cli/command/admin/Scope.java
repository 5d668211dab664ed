package mqsh.cli.command.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.UnaryOperator;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import picocli.CommandLine.Option;

/** Whether a listing covers the chosen virtual host or all of them. */
final class Scope {
    @Option(names = "--all-vhosts", description = "Of every virtual host, not only the chosen one.")
    private boolean all;

    boolean isAll() {
        return all;
    }

    List<JsonNode> list(Invocation invocation, String ofAll, UnaryOperator<String> ofOne) {
        ManagementApi api = invocation.management();
        return api.list(all ? ofAll : ofOne.apply(ManagementApi.path(api.vhost())));
    }
}
