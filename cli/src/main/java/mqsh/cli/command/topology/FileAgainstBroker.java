package mqsh.cli.command.topology;

import java.util.List;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.management.ManagementApi;
import mqsh.cli.driver.management.ServerIdentity;
import mqsh.cli.error.RefusedException;
import mqsh.model.Definitions;
import mqsh.model.definitions.Section;
import mqsh.model.version.RabbitMqVersion;
import mqsh.topology.diff.Change;
import mqsh.topology.diff.Diff;

/**
 * Compares a file with the part of a broker that it covers: the virtual hosts that it names and, if asked, their users.
 * {@code diff} and {@code apply} both use this, so a file that was applied shows no differences.
 *
 * @param allUsers the file lists the users of the whole broker, so that one which it lacks is a difference
 */
record FileAgainstBroker(
        DefinitionsFile file, ManagementApi api, ServerIdentity server, boolean withUsers, boolean allUsers) {
    static FileAgainstBroker withBroker(String path, boolean withUsers, Invocation invocation) {
        DefinitionsFile parsed = DefinitionsFile.parse(path, invocation);
        String chosen = LiveDefinitions.chosenVhost(invocation);
        DefinitionsFile file = parsed.in(chosen, invocation);
        ServerIdentity server = invocation.management().identity();
        Definitions wanted = withUsers ? file.definitions() : withoutUsers(file.definitions());
        if (new LiveDefinitions(invocation.management()).hidesParameters()) {
            String reason = "user '" + invocation.management().user()
                    + "' may not read shovels and federation upstreams, which needs the tag policymaker";
            if (wanted.items(Section.PARAMETERS).stream()
                    .anyMatch(item -> !item.value().isLimits())) {
                throw new RefusedException(file.name() + " has parameters, and " + reason + ". Nothing was changed");
            }
            invocation.notices().info("Parameters are not compared: " + reason + ".");
        }
        return new FileAgainstBroker(
                new DefinitionsFile(file.name(), wanted.on(RabbitMqVersion.parse(server.rabbitMqVersion()))),
                invocation.management(),
                server,
                withUsers,
                chosen == null && !file.definitions().items(Section.USERS).isEmpty());
    }

    static Definitions withoutUsers(Definitions definitions) {
        return definitions.filter((section, item) -> !Section.ACCESS.contains(section));
    }

    Definitions wanted() {
        return file.definitions();
    }

    /** Fetches the broker's definitions again on each call. */
    Definitions current() {
        Definitions current = new LiveDefinitions(api)
                .exported(wanted().vhostNames(), withUsers)
                .onlyVhosts(wanted().vhostNames());
        return withUsers ? current : withoutUsers(current);
    }

    /**
     * The login in use is never reported as surplus, because RabbitMQ itself grants it permissions on each virtual host
     * that it creates.
     */
    List<Change<?>> changes(Definitions current) {
        boolean amazon = AmazonMq.manages(current);
        return Diff.between(current, wanted()).stream()
                .filter(change -> !(amazon && (AmazonMq.owns(change) || AmazonMq.isOnlyMirroring(change))))
                .filter(change -> change.kind() != Change.Kind.REMOVE
                        || !(touchesOwnLogin(change) || (change.section().equals(Section.USERS) && !allUsers)))
                .toList();
    }

    <T> boolean touchesOwnLogin(Change<T> change) {
        return Section.ACCESS.contains(change.section())
                && change.section().namesOf(change.item().value()).get(0).equals(api.user());
    }
}
