package mqsh.cli.command.server;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import mqsh.cli.command.Action;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.local.LocalBroker;
import mqsh.cli.local.LocalDaemon;
import mqsh.cli.local.LocalFolder;
import mqsh.cli.local.ResidentFolder;
import mqsh.cli.output.Result;
import mqsh.cli.support.Durations;
import mqsh.cli.support.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "local",
        description = "See or stop your own broker, which starts in the background on first use.",
        subcommands = {
            LocalCommand.Status.class,
            LocalCommand.Url.class,
            LocalCommand.Stop.class,
            LocalCommand.Run.class
        },
        footer = {"mqsh local status", "AMQP_URL=$(mqsh local url) ./my-app", "mqsh local stop"})
public final class LocalCommand {
    @Command(
            name = "status",
            description = "Say whether it is running, and where. This does not start it.",
            footer = "mqsh local status -o json")
    static final class Status implements Action.Reads {
        @Override
        public void run(Invocation invocation) {
            LocalBroker local = new LocalBroker(invocation.environment());
            Optional<LocalFolder.State> running = local.running();
            ObjectNode status = Json.object().put("running", running.isPresent());
            running.ifPresent(state -> {
                status.put("pid", state.pid()).put("version", state.build());
                state.ports()
                        .keySet()
                        .forEach(scheme ->
                                status.put(scheme, local.url(state, scheme).toString()));
            });
            status.put("data", local.folder().data().toString())
                    .put("log", local.folder().log().toString());
            ResidentFolder.ofLauncher()
                    .flatMap(ResidentFolder::running)
                    .ifPresent(resident -> status.put("resident_pid", resident.pid()));
            invocation.out().allDetails(status);
        }
    }

    @Command(
            name = "url",
            description = "Start it if need be, and print its URL with the password, for your application.",
            footer = {"mqsh local url", "mqsh local url --protocol http"})
    static final class Url implements Action.Reads {
        @Option(
                names = "--protocol",
                paramLabel = "NAME",
                description = "amqp (default), http or stomp; -o json prints all of them.")
        private String protocol = "amqp";

        @Override
        public void run(Invocation invocation) {
            LocalBroker local = new LocalBroker(invocation.environment());
            LocalFolder.State state = local.ensureRunning();
            if (invocation.out().isJson()) {
                ObjectNode urls = Json.object().put("url", withPassword(local.url(state, protocol)));
                state.ports().keySet().forEach(scheme -> urls.put(scheme, withPassword(local.url(state, scheme))));
                invocation.out().json(urls);
            } else {
                invocation.out().line(withPassword(local.url(state, protocol)));
            }
        }

        private static String withPassword(BrokerUrl url) {
            return url.scheme() + "://" + url.user() + ":" + BrokerUrl.encode(requireNonNull(url.password())) + "@"
                    + url.host();
        }
    }

    @Command(
            name = "stop",
            description = "Stop it, and the resident process. Its messages are kept, transient ones too.",
            footer = "mqsh local stop")
    static final class Stop implements Action.Writes {
        @Override
        public void run(Invocation invocation) {
            ResidentFolder.ofLauncher().ifPresent(ResidentFolder::stop);
            boolean stopped = new LocalBroker(invocation.environment()).stop();
            invocation
                    .out()
                    .result(Result.of(stopped ? "Stopped the local broker." : "The local broker was not running.")
                            .with("stopped", stopped));
        }
    }

    @Command(
            name = "run",
            hidden = true,
            description = "Be the local broker's process.",
            footer = "mqsh local run ~/.local/state/mqsh/local")
    static final class Run implements Action.Writes {
        @Parameters(paramLabel = "FOLDER", description = "Its folder.")
        private Path folder;

        @Override
        public void run(Invocation invocation) {
            Duration idleLimit =
                    Durations.parse(requireNonNullElse(invocation.environment().setting("MQSH_LOCAL_IDLE"), "30m"));
            new LocalDaemon(
                            new LocalFolder(invocation.environment().resolve(folder)),
                            idleLimit,
                            invocation.notices()::warn)
                    .run(invocation.cancellation());
        }
    }
}
