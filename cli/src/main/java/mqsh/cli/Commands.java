package mqsh.cli;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import mqsh.cli.command.Catalog;
import mqsh.cli.driver.Driver;

/** Every top-level command, in the order of the help page. A class is named in text so that it loads only when used. */
final class Commands implements Catalog {
    /** A third column names the only family of brokers that the command is for. */
    private static final String TABLE = """
            Send and receive:
            send          command.message.SendCommand
            receive       command.message.ReceiveCommand
            subscribe     command.message.SubscribeCommand
            tap           command.message.TapCommand                AMQP
            peek          command.message.PeekCommand
            request       command.message.RequestCommand
            reply         command.message.ReplyCommand
            Save, move and repair:
            dump          command.message.DumpCommand
            replay        command.message.ReplayCommand
            move          command.message.MoveCommand
            copy          command.message.CopyCommand
            dead-letters  command.message.DeadLettersCommand
            Queues and routing:
            queue         command.entity.QueueCommand
            exchange      command.entity.ExchangeCommand            AMQP
            bind          command.entity.BindCommand                AMQP
            unbind        command.entity.UnbindCommand              AMQP
            bindings      command.entity.BindingsCommand            AMQP
            topic         command.entity.TopicCommand               JMS
            route         command.topology.RouteCommand
            topology      command.topology.TopologyCommand
            Watch and diagnose:
            status        command.check.StatusCommand
            check         command.check.CheckCommand
            top           command.top.TopCommand
            doctor        command.check.DoctorCommand
            connection    command.admin.ConnectionCommand
            channel       command.admin.ChannelCommand              AMQP
            consumer      command.admin.ConsumerCommand
            nodes         command.entity.NodesCommand
            Test:
            serve         command.server.ServeCommand
            expect        command.check.ExpectCommand
            wait          command.check.WaitCommand
            fault         command.server.FaultCommand
            bench         command.bench.BenchCommand
            Administer:
            vhost         command.admin.VhostCommand                AMQP
            user          command.admin.UserCommand                 AMQP
            permission    command.admin.PermissionCommand           AMQP
            topic-permission command.admin.TopicPermissionCommand   AMQP
            policy        command.admin.PolicyCommand               AMQP
            limit         command.admin.LimitCommand                AMQP
            shovel        command.forwarding.ShovelCommand          AMQP
            federation    command.forwarding.FederationCommand      AMQP
            feature       command.admin.FeatureCommand              AMQP
            api           command.admin.ApiCommand                  AMQP
            mqsh itself:
            context       context.ContextCommand
            local         command.server.LocalCommand
            run           shell.RunCommand
            shell         shell.ShellCommand
            completion    shell.CompletionCommand
            options       command.manual.OptionsCommand
            manual        command.manual.ManualCommand
            """;

    private record Row(String group, String type, String onlyFor) {}

    private final Map<String, Row> rows = new LinkedHashMap<>();

    Commands() {
        String group = "";
        for (String line : TABLE.split("\n", -1)) {
            StringTokenizer cells = new StringTokenizer(line);
            if (line.endsWith(":")) {
                group = line;
            } else if (cells.hasMoreTokens()) {
                rows.put(
                        cells.nextToken(),
                        new Row(group, cells.nextToken(), cells.hasMoreTokens() ? cells.nextToken() : ""));
            }
        }
    }

    @Override
    public List<String> names() {
        return List.copyOf(rows.keySet());
    }

    @Override
    public String heading(String name) {
        return row(name).group();
    }

    @Override
    public boolean suits(String name, Driver.Family family) {
        return row(name).onlyFor().isEmpty() || Driver.Family.valueOf(row(name).onlyFor()) == family;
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
