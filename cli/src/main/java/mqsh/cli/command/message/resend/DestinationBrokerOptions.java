package mqsh.cli.command.message.resend;

import mqsh.cli.command.GlobalOptions;
import mqsh.cli.command.Invocation;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.url.BrokerUrl;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name the destination's broker, where it is not the source's. */
final class DestinationBrokerOptions {
    @Option(names = "--to-url", paramLabel = "URL", description = "Send to the broker at this URL.")
    private @Nullable String url;

    @Option(names = "--to-context", paramLabel = "NAME", description = "Send to the broker of this saved context.")
    private @Nullable String context;

    @Option(names = "--to-vhost", paramLabel = "NAME", description = "Send to this virtual host.")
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
