package mqsh.cli.driver.ignite;

import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterGroup;

/**
 * The value of {@code --nodes}. Every group but a list of ids and {@code random} includes the nodes that join later.
 */
record NodeGroup(String text, UnaryOperator<ClusterGroup> narrowing) {
    static NodeGroup parse(String text) {
        int equals = text.indexOf('=');
        if (equals > 0) {
            return new NodeGroup(text, all -> all.forAttribute(text.substring(0, equals), text.substring(equals + 1)));
        }
        return new NodeGroup(
                text,
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "all" -> all -> all;
                    case "remotes" -> ClusterGroup::forRemotes;
                    case "servers" -> ClusterGroup::forServers;
                    case "clients" -> ClusterGroup::forClients;
                    case "oldest" -> all -> all.forServers().forOldest();
                    case "youngest" -> all -> all.forServers().forYoungest();
                    case "random" -> all -> all.forServers().forRandom();
                    default -> ids(text);
                });
    }

    private static UnaryOperator<ClusterGroup> ids(String text) {
        List<UUID> ids;
        try {
            ids = Stream.of(text.split(",", -1))
                    .map(id -> UUID.fromString(id.strip()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new UsageException(
                    "--nodes takes all, remotes, servers, clients, oldest, youngest, random, ATTRIBUTE=VALUE or node ids with commas, not '"
                            + text + "'");
        }
        return all -> {
            for (UUID id : ids) {
                if (all.node(id) == null) {
                    throw new NotFoundException("the cluster has no node " + id + ". List them: mqsh nodes");
                }
            }
            return all.forNodeIds(ids);
        };
    }

    ClusterGroup in(Ignite ignite) {
        return narrowing.apply(ignite.cluster());
    }
}
