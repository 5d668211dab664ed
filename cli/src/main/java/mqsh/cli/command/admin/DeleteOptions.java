package mqsh.cli.command.admin;

import java.util.function.Supplier;
import mqsh.cli.command.Invocation;
import picocli.CommandLine.Option;

/** What the {@code delete} commands share. */
public final class DeleteOptions {
    @Option(names = "--force", description = "Do not ask.")
    private boolean force;

    @Option(names = "--if-exists", description = "It is no error if there is none.")
    private boolean ifExists;

    /** {@code risk} completes a sentence about the thing, and is empty if deleting it loses nothing. */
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
