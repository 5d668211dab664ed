package mqsh.cli.driver.ignite;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import org.apache.ignite.Ignite;
import org.apache.ignite.cluster.ClusterGroup;
import org.apache.ignite.lang.IgniteBiPredicate;
import org.apache.ignite.resources.IgniteInstanceResource;
import org.jspecify.annotations.Nullable;

/**
 * Runs on other nodes, and passes what they hear on to mqsh as {@code [sender, payload]}. It is loaded from mqsh by
 * peer class loading, so it uses no other class of mqsh's.
 */
final class RemoteListener implements IgniteBiPredicate<UUID, Object> {
    private static final long serialVersionUID = 1;

    private final UUID home;
    private final String homeTopic;

    @IgniteInstanceResource
    private transient @Nullable Ignite ignite;

    RemoteListener(UUID home, String homeTopic) {
        this.home = home;
        this.homeTopic = homeTopic;
    }

    /** mqsh may have left a moment before the cluster removes this listener. Returning false does so at once. */
    @Override
    public boolean apply(UUID sender, Object payload) {
        Ignite here = requireNonNull(ignite);
        ClusterGroup mqsh = here.cluster().forNodeId(home);
        if (mqsh.nodes().isEmpty()) {
            return false;
        }
        here.message(mqsh).sendOrdered(homeTopic, new Object[] {sender, payload}, 0);
        return true;
    }
}
