package mqsh.cli;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mqsh.cli.command.Catalog;

/** Every top-level command, in the order of the help page. A class is named in text so that it loads only when used. */
final class Commands implements Catalog {
    private static final String TABLE = """
            send          command.message.SendCommand
            receive       command.message.ReceiveCommand
            subscribe     command.message.SubscribeCommand
            tap           command.message.TapCommand
            peek          command.message.PeekCommand
            request       command.message.RequestCommand
            reply         command.message.ReplyCommand
            dump          command.message.DumpCommand
            replay        command.message.ReplayCommand
            move          command.message.MoveCommand
            copy          command.message.CopyCommand
            dead-letters  command.message.DeadLettersCommand
            queue         command.entity.QueueCommand
            exchange      command.entity.ExchangeCommand
            bind          command.entity.BindCommand
            unbind        command.entity.UnbindCommand
            bindings      command.entity.BindingsCommand
            topic         command.entity.TopicCommand
            nodes         command.entity.NodesCommand
            route         command.topology.RouteCommand
            topology      command.topology.TopologyCommand
            top           command.top.TopCommand
            bench         command.bench.BenchCommand
            expect        command.check.ExpectCommand
            wait          command.check.WaitCommand
            vhost         command.admin.VhostCommand
            user          command.admin.UserCommand
            permission    command.admin.PermissionCommand
            policy        command.admin.PolicyCommand
            connection    command.admin.ConnectionCommand
            channel       command.admin.ChannelCommand
            consumer      command.admin.ConsumerCommand
            serve         command.server.ServeCommand
            fault         command.server.FaultCommand
            local         command.server.LocalCommand
            context       context.ContextCommand
            doctor        command.check.DoctorCommand
            completion    shell.CompletionCommand
            manual        command.manual.ManualCommand
            run           shell.RunCommand
            shell         shell.ShellCommand
            """;

    private final Map<String, String> classes = new LinkedHashMap<>();

    Commands() {
        for (String row : TABLE.split("\n", -1)) {
            int gap = row.indexOf(' ');
            if (gap > 0) {
                classes.put(
                        row.substring(0, gap), "mqsh.cli." + row.substring(gap).strip());
            }
        }
    }

    @Override
    public List<String> names() {
        return List.copyOf(classes.keySet());
    }

    @Override
    public Class<?> type(String name) {
        try {
            return Class.forName(requireNonNull(classes.get(name), name));
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
