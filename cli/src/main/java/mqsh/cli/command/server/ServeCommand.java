package mqsh.cli.command.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mqsh.cli.command.Action;
import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Invocation;
import mqsh.cli.command.Session;
import mqsh.cli.command.child.Child;
import mqsh.cli.command.child.TrailingCommand;
import mqsh.cli.error.SilentExit;
import mqsh.cli.error.UnexpectedException;
import mqsh.cli.output.Output;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Environment;
import mqsh.store.StoreException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "serve",
        description =
                "Run a RabbitMQ-compatible broker, or ActiveMQ or Artemis, until Ctrl-C. It prints its URLs when it is ready; the login is guest/guest.",
        footer = {
            "mqsh serve",
            "mqsh serve --data ./broker-data",
            "mqsh serve --amqp-port 0 --http-port 0 -o json",
            "mqsh serve --definitions topology.json -- mvn test",
            "mqsh serve --broker artemis -- mvn spring-boot:run"
        })
public final class ServeCommand implements Action.Writes {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "[-- COMMAND]",
            hideParamSyntax = true,
            description =
                    "Serve on free ports while COMMAND runs, and end with its status. It finds the broker in MQSH_URL, MQSH_API, AMQP_URL, STOMP_URL, MQTT_URL and Spring Boot's variables.")
    private List<String> arguments = new ArrayList<>();

    @Mixin
    private ServeOptions options = new ServeOptions();

    @Override
    public void run(Invocation invocation) {
        List<String> command = TrailingCommand.of(spec, arguments, 0).command();
        try (ServedBroker broker = options.start(spec, invocation, !command.isEmpty())) {
            if (!command.isEmpty()) {
                runBeside(broker, command, invocation);
                return;
            }
            announce(broker, invocation.out());
            invocation.notices().info(broker.readyNotice());
            invocation.cancellation().sleep(Durations.FOREVER);
        } catch (StoreException e) {
            throw new UnexpectedException(
                    e.getMessage() + ". What was confirmed is kept, and acknowledged messages may come again", e);
        }
    }

    private static void runBeside(ServedBroker broker, List<String> command, Invocation invocation) {
        Environment environment = broker.addVariablesTo(invocation.environment());
        Session session = invocation.session().withDefaults(new GlobalOptions()).withEnvironment(environment);
        int status = Child.start(command, session, invocation.cancellation()).await(invocation.cancellation());
        if (status != 0) {
            throw new SilentExit(status);
        }
    }

    /** One URL a line. */
    private static void announce(ServedBroker broker, Output out) {
        Map<String, String> urls = broker.urls();
        if (out.isJson()) {
            out.json(urls);
        } else {
            urls.values().forEach(out::line);
        }
        out.flush();
    }
}
