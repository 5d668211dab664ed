package mqsh.cli.command.topology;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.QueueAdmin;
import mqsh.cli.driver.Target;
import mqsh.cli.support.Deadline;
import mqsh.cli.support.Failure;
import mqsh.model.ExchangeDefinition;
import mqsh.model.QueueDefinition;
import mqsh.routing.ExchangeType;
import mqsh.topology.Phrases;
import mqsh.topology.diff.Change;

/** Keeps {@code apply} from deleting messages that nobody agreed to lose. */
final class DeletionGuard {
    private final Invocation invocation;
    private final boolean force;
    private final Set<Change<?>> agreed = new HashSet<>();
    private final Map<String, QueueAdmin> admins = new HashMap<>();

    DeletionGuard(Invocation invocation, boolean force) {
        this.invocation = invocation;
        this.force = force;
    }

    /** Before anything changes, and once for all of them. */
    void askAbout(List<Change<?>> removals) {
        if (force) {
            agreed.addAll(removals);
            return;
        }
        // Queues whose counts lag all settle during the same few seconds.
        Deadline settled = Deadline.after(QueueAdmin.Certainty.LAG);
        List<String> risks = new ArrayList<>();
        for (Change<?> removal : removals) {
            String risk = removal.item().value() instanceof ExchangeDefinition exchange
                            && exchange.type().equals(ExchangeType.DELAYED)
                    ? "may hold delayed messages"
                    : riskToQueue(removal, settled);
            if (!risk.isEmpty()) {
                risks.add(removal.subject() + " " + risk);
                agreed.add(removal);
            }
        }
        if (!risks.isEmpty()) {
            invocation.confirm(Phrases.some(risks, 20), "Prune");
        }
    }

    /** Right before a deletion, since a queue that was empty may have been fed meanwhile. */
    void check(Change<?> removal) {
        String risk = agreed.contains(removal) ? "" : riskToQueue(removal, Deadline.after(Duration.ZERO));
        if (!risk.isEmpty()) {
            throw Failure.refused("it " + risk + " by now");
        }
    }

    private String riskToQueue(Change<?> removal, Deadline settled) {
        if (!(removal.item().value() instanceof QueueDefinition queue)) {
            return "";
        }
        return admins.computeIfAbsent(
                        removal.item().vhost(), vhost -> broker(vhost).require(QueueAdmin.class, "count messages"))
                .settledDepth(queue.name(), settled, invocation.cancellation())
                .riskOfDeleting();
    }

    private Broker broker(String vhost) {
        Target chosen = invocation.target();
        return vhost.equals(invocation.management().vhost())
                ? invocation.broker()
                : invocation.broker(chosen.withVhost(vhost), true, invocation.driverOptions());
    }
}
