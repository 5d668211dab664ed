package mqsh.cli.command.server;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import mqsh.cli.command.Action;
import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.command.child.Child;
import mqsh.cli.command.child.Trailing;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.output.Output;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.Protocol;
import mqsh.server.StartException;
import mqsh.store.StoreException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description =
                "Run a RabbitMQ-compatible broker until Ctrl-C. It prints its URLs when it is ready; the login is guest/guest.",
        footer = {
            "mqsh serve",
            "mqsh serve --data ./broker-data",
            "mqsh serve --amqp-port 0 --http-port 0 -o json",
            "mqsh serve --definitions topology.json -- mvn test"
        })
public final class ServeCommand implements Action.Writes {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "[-- COMMAND]",
            hideParamSyntax = true,
            description =
                    "Serve on free ports while COMMAND runs, and end with its status. It finds the broker in MQSH_URL, MQSH_API, AMQP_URL and STOMP_URL.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private ServeOptions options = new ServeOptions();

    @Override
    public void run(Invocation invocation) {
        List<String> command = Trailing.of(spec, arguments, 0).command();
        try (EmbeddedBroker broker = start(options.builder(invocation, !command.isEmpty()))) {
            if (!command.isEmpty()) {
                runBeside(broker, command, invocation);
                return;
            }
            announce(broker, invocation.out());
            invocation.notices().info("Ready. Ctrl-C stops it.");
            invocation.cancellation().sleep(Durations.FOREVER);
        } catch (StoreException e) {
            throw new Failure(
                    ExitCode.OTHER,
                    e.getMessage() + ". What was confirmed is kept, and acknowledged messages may come again",
                    e);
        }
    }

    private static void runBeside(EmbeddedBroker broker, List<String> command, Invocation invocation) {
        Environment environment = invocation
                .environment()
                .with("MQSH_URL", broker.amqpUrl())
                .with("MQSH_API", broker.apiUrl())
                .with("AMQP_URL", broker.amqpUrl())
                .with("STOMP_URL", broker.url(Protocol.STOMP));
        Session session = invocation.session().withDefaults(new GlobalOptions()).withEnvironment(environment);
        int status = Child.start(command, session, invocation.cancellation()).await(invocation.cancellation());
        if (status != 0) {
            throw Failure.silent(status);
        }
    }

    private static EmbeddedBroker start(BrokerBuilder builder) {
        try {
            return builder.start();
        } catch (StartException e) {
            // Without a cause, it is the settings that do not fit together.
            throw new Failure(
                    e.getCause() == null ? ExitCode.USAGE : ExitCode.OTHER, String.valueOf(e.getMessage()), e);
        }
    }

    /** One URL a line, without a password. */
    private void announce(EmbeddedBroker broker, Output out) {
        Map<String, String> urls = new LinkedHashMap<>();
        new TreeSet<>(broker.ports().keySet())
                .forEach(protocol -> urls.put(
                        protocol.scheme(),
                        BrokerUrl.parse(broker.address(protocol))
                                .withLogin(options.user(), null)
                                .toString()));
        if (out.isJson()) {
            out.json(urls);
        } else {
            urls.values().forEach(out::line);
        }
        out.flush();
    }
}
