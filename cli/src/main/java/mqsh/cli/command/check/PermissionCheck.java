package mqsh.cli.command.check;

import static java.util.Objects.requireNonNullElse;
import static mqsh.cli.command.check.Check.Step.PERMISSIONS;
import static mqsh.cli.command.check.Check.Verdict.FAILED;
import static mqsh.cli.command.check.Check.Verdict.OK;
import static mqsh.cli.command.check.Check.Verdict.SKIPPED;
import static mqsh.cli.command.check.Check.Verdict.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import mqsh.cli.driver.Broker;
import mqsh.cli.driver.Destination;
import mqsh.cli.driver.Publisher;
import mqsh.cli.driver.Publishing;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.admin.ExchangeAdmin;
import mqsh.cli.driver.admin.QueueAdmin;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.error.Failure;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.RefusedException;
import mqsh.model.Message;

/**
 * Finds out what an AMQP user may do in the virtual host.
 *
 * @param takesMessages false during an alarm, when a send would hang
 */
record PermissionCheck(Target target, Broker broker, boolean takesMessages) {
    private static final List<String> RIGHTS = List.of("configure", "write", "read");
    private static final String FIX = ". An administrator can change that with mqsh permission set";

    Check check() {
        if (broker.capability(ExchangeAdmin.class).isEmpty()) {
            return PERMISSIONS.is(SKIPPED, "this kind of broker does not tell them");
        }
        try {
            ManagementApi api =
                    broker.require(ManagementApi.class, "list permissions").briefly();
            String user =
                    requireNonNullElse(target.url().user(), target.url().hosts().isEmpty() ? api.user() : "guest");
            return judge(api.get(ManagementApi.path("permissions", api.vhost(), user)));
        } catch (Failure onlyAdministratorsMayAsk) {
            return probe();
        }
    }

    private static Check judge(JsonNode patterns) {
        List<String> missing = RIGHTS.stream()
                .filter(right -> List.of("", "^$").contains(patterns.path(right).asText()))
                .toList();
        if (!missing.isEmpty()) {
            return PERMISSIONS.is(
                    missing.size() == RIGHTS.size() ? FAILED : WARNING,
                    "the user may not " + String.join(" or ", missing) + " anything" + FIX);
        }
        return PERMISSIONS.is(
                OK,
                RIGHTS.stream()
                        .map(right -> right + " '" + patterns.path(right).asText() + "'")
                        .collect(Collectors.joining(", ")));
    }

    /**
     * Tries each permission on a name that does not exist. The broker checks the permission before the name, so this
     * changes nothing.
     */
    private Check probe() {
        if (target.readOnly()) {
            return PERMISSIONS.is(
                    SKIPPED, "only an administrator can list them, and a read-only context tries nothing");
        }
        if (!takesMessages) {
            return PERMISSIONS.is(
                    SKIPPED, "only an administrator can list them, and they cannot be tried during an alarm");
        }
        String nobody = "mqsh.doctor." + UUID.randomUUID();
        QueueAdmin queues = broker.require(QueueAdmin.class, "manage queues");
        List<Runnable> attempts =
                List.of(() -> queues.delete(nobody), () -> sendTo(nobody), () -> queues.purge(nobody));
        List<String> limited = new ArrayList<>();
        for (int i = 0; i < RIGHTS.size(); i++) {
            try {
                attempts.get(i).run();
            } catch (RefusedException refused) {
                limited.add(RIGHTS.get(i));
            } catch (NotFoundException allowed) {
                // The broker looked for the name, so the user has the permission.
            } catch (Failure failure) {
                return PERMISSIONS.is(FAILED, failure.getMessage());
            }
        }
        return limited.isEmpty()
                ? PERMISSIONS.is(OK, "configure, write and read were allowed on a made-up name")
                : PERMISSIONS.is(
                        WARNING, "the user may " + String.join(" and ", limited) + " only some names, or none" + FIX);
    }

    private void sendTo(String exchange) {
        try (Publisher publisher =
                broker.require(Publishing.class, "send messages").plainPublisher()) {
            publisher.publish(new Destination.Exchange(exchange, ""), Message.ofText(exchange, "", ""));
            publisher.flush();
        }
    }
}
