package mqsh.cli.command.admin;

import java.util.function.Supplier;
import mqsh.cli.command.Invocation;
import picocli.CommandLine.Option;

/** The options and steps that the {@code delete} commands for the API's resources share. */
public final class DeleteOptions {
    @Option(names = "--force", description = "Do not ask for confirmation.")
    private boolean force;

    @Option(names = "--if-exists", description = "Succeed even if it does not exist.")
    private boolean ifExists;

    /** {@code risk} says what the deletion would lose, as the end of a sentence. It is empty if nothing. */
    public void run(Invocation invocation, ApiResource thing, Supplier<String> risk) {
        if (ifExists && thing.find().isEmpty()) {
            invocation.out().result(thing.result("There is no").with("deleted", false));
            return;
        }
        thing.get();
        String loss = force ? "" : risk.get();
        if (!loss.isEmpty()) {
            invocation.confirm(thing + " " + loss, "Delete");
        }
        thing.api().delete(thing.address());
        invocation.out().result(thing.result("Deleted").with("deleted", true));
    }
}
