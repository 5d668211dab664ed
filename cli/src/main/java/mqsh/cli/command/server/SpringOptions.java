package mqsh.cli.command.server;

import mqsh.cli.command.HelpPages;
import mqsh.cli.error.UsageException;
import mqsh.server.BrokerBuilder;
import mqsh.server.stomp.Prefixes;
import picocli.CommandLine.Option;

/** The destination prefixes of the Spring application that the broker stands in for. */
final class SpringOptions {
    @Option(
            names = "--app-prefix",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PATH",
            description = "STOMP messages under it go to whoever runs reply (default: /app).")
    private String application = "/app";

    @Option(
            names = "--user-prefix",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PATH",
            description = "STOMP destinations under it belong to one user (default: /user).")
    private String user = "/user";

    @Option(
            names = "--topic-prefix",
            order = HelpPages.NAMED_ONLY,
            paramLabel = "PATH",
            description = "STOMP destinations under it are topics, as are those under /topic.")
    private String topic = "/topic";

    void applyTo(BrokerBuilder builder) {
        try {
            builder.stompPrefixes(new Prefixes(application, user, topic));
        } catch (IllegalArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }
}
