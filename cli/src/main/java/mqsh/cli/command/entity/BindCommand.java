package mqsh.cli.command.entity;

import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.model.entity.Binding;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "bind",
        description = "Route an exchange's messages to a queue or to another exchange.",
        footer = {
            "mqsh bind events billing -k 'order.*'",
            "mqsh bind documents pdfs -H format=pdf -H size:int=4 --match any",
            "mqsh bind events audit -k '#' --to-exchange"
        })
public final class BindCommand implements Action.Writes {
    @Mixin
    private BindingOptions options = new BindingOptions();

    @Override
    public void run(Invocation invocation) {
        Binding binding = options.binding();
        ExchangeCommand.exchanges(invocation).bind(binding);
        invocation.out().result(BindingOptions.result("Bound", "to", binding));
    }
}
