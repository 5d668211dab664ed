package mqsh.cli.command.server;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeSet;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.output.Output;
import mqsh.cli.support.Durations;
import mqsh.cli.support.ExitCode;
import mqsh.cli.support.Failure;
import mqsh.server.BrokerBuilder;
import mqsh.server.EmbeddedBroker;
import mqsh.server.StartException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description =
                "Run a RabbitMQ-compatible broker until Ctrl-C. It prints its URLs when it is ready; the login is guest/guest.",
        footer = {"mqsh serve", "mqsh serve --data ./broker-data", "mqsh serve --amqp-port 0 --http-port 0 -o json"})
public final class ServeCommand implements Action.Writes {
    @Mixin
    private ServeOptions options = new ServeOptions();

    @Override
    public void run(Invocation invocation) {
        try (EmbeddedBroker broker = start(options.builder(invocation, false))) {
            announce(broker, invocation.out());
            invocation.notices().info("Ready. Ctrl-C stops it.");
            invocation.cancellation().sleep(Durations.FOREVER);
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
