package mqsh.cli.command.entity;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.model.entity.Binding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "unbind",
        description = "Remove a binding. Give the same arguments as you gave to bind.",
        footer = "mqsh unbind events billing -k 'order.*'")
public final class UnbindCommand implements Action.Writes {
    @Mixin
    private BindingOptions options = new BindingOptions();

    @Override
    public void run(Invocation invocation) {
        Binding binding = options.binding();
        ExchangeCommand.exchanges(invocation).unbind(binding);
        invocation.out().result(BindingOptions.result("Unbound", "from", binding));
    }
}
