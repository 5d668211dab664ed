package mqsh.cli.command.topology;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Failure;
import mqsh.cli.error.InDoubtException;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.cli.error.UnreachableException;
import mqsh.cli.error.UnsupportedException;
import mqsh.cli.support.Words;
import mqsh.model.definitions.Section;
import mqsh.model.entity.Parameter;
import mqsh.model.policy.Policy;
import mqsh.topology.diff.Change;

/**
 * Makes changes one at a time. Additions come before deletions, so that no message lacks a route in between. If the
 * broker refuses an addition, the earlier ones are undone.
 */
final class ChangeApplier {
    private static final int STATUS_EVERY = 50;

    private final ChangeRequests requests;
    private final DeletionGuard guard;
    private final Invocation invocation;

    ChangeApplier(ManagementApi api, DeletionGuard guard, Invocation invocation) {
        this.requests = new ChangeRequests(api);
        this.guard = guard;
        this.invocation = invocation;
    }

    static List<Change<?>> reversed(List<Change<?>> changes) {
        List<Change<?>> reversed = new ArrayList<>(changes);
        Collections.reverse(reversed);
        return reversed;
    }

    void apply(List<Change<?>> given) {
        // The policy with the highest priority is added first and deleted last, so that a lower one never applies
        // briefly.
        List<Change<?>> changes = new ArrayList<>(given);
        changes.sort(Comparator.<Change<?>>comparingInt(change -> rank(change))
                .thenComparingLong(change -> change.item().value() instanceof Policy policy ? -policy.priority() : 0));
        List<Change<?>> removals =
                reversed(changes.stream().filter(ChangeApplier::removes).toList());
        List<Change<?>> ordered = new ArrayList<>(
                changes.stream().filter(change -> !removes(change)).toList());
        ordered.addAll(removals);
        for (int done = 0; done < ordered.size(); done++) {
            Change<?> change = ordered.get(done);
            try {
                invocation.cancellation().throwIfCancelled();
                make(change);
            } catch (Failure failure) {
                boolean refused = failure instanceof RefusedException
                        || failure instanceof NotFoundException
                        || failure instanceof UnsupportedException;
                throw failure.at(change.subject())
                        .and(
                                refused && !removes(change)
                                        ? takeBack(ordered.subList(
                                                0, ChangeRequests.hasSeveralRequests(change) ? done + 1 : done))
                                        : done + " of " + Words.count(ordered.size(), "change")
                                                + " had been made; apply again for the rest");
            }
            if (done % STATUS_EVERY == 0 && invocation.notices().showsStatus()) {
                invocation.notices().status(done + " of " + ordered.size() + " changes");
            }
        }
        invocation.notices().clearStatus();
    }

    /**
     * The order of additions. Topic permissions follow exchanges, as RabbitMQ 4.3 requires. Shovels and federation
     * links come last, because they start at once: they would declare missing queues with the wrong arguments, and drop
     * what no binding routes yet.
     */
    private static int rank(Change<?> change) {
        Section<?> section = change.section();
        if (change.item().value() instanceof Parameter parameter && parameter.plugin() != null) {
            return 2 * Section.ALL.size();
        }
        return section.equals(Section.TOPIC_PERMISSIONS)
                ? 2 * Section.ALL.indexOf(Section.EXCHANGES) + 1
                : 2 * Section.ALL.indexOf(section);
    }

    private String takeBack(List<Change<?>> made) {
        int left = made.size();
        for (Change<?> change : reversed(made)) {
            try {
                make(change.inverse());
            } catch (Failure failure) {
                return Words.count(left, "earlier change") + " could not be taken back, as " + change.subject()
                        + " stays: " + failure.getMessage();
            }
            left--;
        }
        return made.isEmpty() ? "Nothing was changed" : "Took back " + Words.count(made.size(), "earlier change");
    }

    /**
     * If the answer to a change is lost, the change is repeated where that is harmless, on another node if there is
     * one.
     */
    private void make(Change<?> change) {
        try {
            request(change);
        } catch (InDoubtException failure) {
            if (removes(change)) {
                throw failure;
            }
            try {
                requests.putAgain(change, failure);
            } catch (UnreachableException again) {
                throw failure;
            }
        }
    }

    private void request(Change<?> change) {
        if (removes(change)) {
            try {
                guard.check(change);
                requests.delete(change);
            } catch (NotFoundException goneAlready) {
                // The broker deletes an auto-delete exchange with its last binding.
            }
        } else {
            requests.put(change);
        }
    }

    private static boolean removes(Change<?> change) {
        return change.kind() == Change.Kind.REMOVE;
    }
}
