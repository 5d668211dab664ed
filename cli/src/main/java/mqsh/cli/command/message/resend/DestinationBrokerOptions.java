package mqsh.cli.command.message.resend;

import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.BrokerUrl;
import mqsh.cli.driver.Target;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the destination's broker, where it is not the source's. */
final class DestinationBrokerOptions {
    @Option(names = "--to-url", paramLabel = "URL", description = "The destination's broker, if it is another.")
    private @Nullable String url;

    @Option(
            names = "--to-context",
            paramLabel = "NAME",
            description = "The same, by a context, which can also hold TLS files.")
    private @Nullable String context;

    @Option(names = "--to-vhost", paramLabel = "NAME", description = "The destination's virtual host.")
    private @Nullable String vhost;

    @Option(names = "--to-api", paramLabel = "URL", description = "The management API of the destination's broker.")
    private @Nullable String api;

    Target target(Invocation invocation) {
        Target base = url == null && context == null
                ? invocation.target()
                : invocation
                        .session()
                        .withDefaults(GlobalOptions.choosing(url, context))
                        .target();
        return new Target(
                base.url(),
                vhost == null ? base.vhost() : vhost,
                api == null ? base.api() : BrokerUrl.parse(api),
                base.tls(),
                invocation.target().connectTimeout(),
                base.options(),
                base.context(),
                base.readOnly());
    }
}
