package mqsh.cli;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import mqsh.cli.command.Catalog;

/** Every top-level command, in the order of the help page. A class is named in text so that it loads only when used. */
final class Commands implements Catalog {

    private static final String TABLE = """
            Send and receive:
            send          command.message.send.SendCommand
            receive       command.message.read.ReceiveCommand
            subscribe     command.message.read.SubscribeCommand
            tap           command.message.read.TapCommand
            peek          command.message.read.PeekCommand
            request       command.message.request.RequestCommand
            reply         command.message.request.ReplyCommand
            Save, move and repair:
            dump          command.message.read.DumpCommand
            replay        command.message.resend.ReplayCommand
            move          command.message.resend.MoveCommand
            copy          command.message.resend.CopyCommand
            dead-letters  command.message.deadletter.DeadLettersCommand
            Queues and routing:
            queue         command.entity.QueueCommand
            exchange      command.entity.ExchangeCommand
            bind          command.entity.BindCommand
            unbind        command.entity.UnbindCommand
            bindings      command.entity.BindingsCommand
            topic         command.entity.TopicCommand
            route         command.topology.RouteCommand
            topology      command.topology.TopologyCommand
            Watch and diagnose:
            status        command.check.StatusCommand
            check         command.check.CheckCommand
            top           command.top.TopCommand
            doctor        command.check.DoctorCommand
            connection    command.admin.ConnectionCommand
            channel       command.admin.ChannelCommand
            consumer      command.admin.ConsumerCommand
            nodes         command.entity.NodesCommand
            Test:
            serve         command.server.ServeCommand
            expect        command.check.ExpectCommand
            wait          command.check.WaitCommand
            fault         command.server.FaultCommand
            bench         command.bench.BenchCommand
            Administer:
            vhost         command.admin.VhostCommand
            user          command.admin.UserCommand
            permission    command.admin.PermissionCommand
            topic-permission command.admin.TopicPermissionCommand
            policy        command.admin.PolicyCommand
            limit         command.admin.LimitCommand
            shovel        command.forwarding.ShovelCommand
            federation    command.forwarding.FederationCommand
            feature       command.admin.FeatureCommand
            api           command.admin.ApiCommand
            mqsh itself:
            context       context.ContextCommand
            local         command.server.LocalCommand
            run           shell.RunCommand
            shell         shell.ShellCommand
            completion    shell.CompletionCommand
            options       command.manual.OptionsCommand
            manual        command.manual.ManualCommand
            """;

    private record Row(String group, String type) {}

    private final Map<String, Row> rows = new LinkedHashMap<>();

    Commands() {
        String group = "";
        for (String line : TABLE.split("\n", -1)) {
            StringTokenizer cells = new StringTokenizer(line);
            if (line.endsWith(":")) {
                group = line;
            } else if (cells.hasMoreTokens()) {
                rows.put(cells.nextToken(), new Row(group, cells.nextToken()));
            }
        }
    }

    @Override
    public List<String> names() {
        return List.copyOf(rows.keySet());
    }

    @Override
    public List<String> common() {
        return List.of(
                "send",
                "receive",
                "subscribe",
                "peek",
                "dump",
                "move",
                "dead-letters",
                "queue",
                "route",
                "topology",
                "top",
                "doctor",
                "serve",
                "expect",
                "context");
    }

    @Override
    public String heading(String name) {
        return row(name).group();
    }

    private Row row(String name) {
        return requireNonNull(rows.get(name), name);
    }

    @Override
    public Class<?> type(String name) {
        try {
            return Class.forName("mqsh.cli." + row(name).type());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
