package mqsh.cli.command.entity;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.model.entity.Binding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "unbind",
        description = "Remove a binding. Give the same arguments as you gave to bind.",
        footer = "mqsh unbind events billing -k 'order.*'")
public final class UnbindCommand implements Action.Writes {
    @Mixin
    private BindingOptions options = new BindingOptions();

    @Option(names = "--force", description = "Do not ask, even if delayed messages would be lost.")
    private boolean force;

    @Override
    public void run(Invocation invocation) {
        Binding binding = options.binding();
        // The API does not show the exact types of a binding's arguments, so they are not compared.
        String risk = force
                ? ""
                : DelayedMessageRisk.ofRemoving(
                        invocation,
                        "",
                        other -> other.source().equals(binding.source())
                                && other.destination().equals(binding.destination())
                                && other.routingKey().equals(binding.routingKey()));
        if (!risk.isEmpty()) {
            invocation.confirm("removing this binding would also delete " + risk, "Remove");
        }
        ExchangeCommand.exchanges(invocation).unbind(binding);
        invocation.out().result(BindingOptions.result("Unbound", "from", binding));
    }
}
