package mqsh.cli.command;

import static java.util.Objects.requireNonNullElse;

import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;

/** Decides which broker a command means. */
final class Targets {
    private Targets() {}

    static Target resolve(GlobalOptions options, Environment environment, Contexts contexts) {
        Target chosen = choose(options, environment, contexts);
        TlsFiles tls = options.tls(environment);
        DriverOptions connecting = options.driverOptions.in(DriverOption.Scope.CONNECT);
        if (options.vhost == null
                && options.api == null
                && options.connectTimeout == null
                && tls.isEmpty()
                && connecting.given().isEmpty()) {
            // The connection cache finds the same instance without calling equals, which is slow in a new JVM.
            return chosen;
        }
        return new Target(
                chosen.url(),
                options.vhost == null ? chosen.vhost() : filled("--vhost", options.vhost),
                options.api == null ? chosen.api() : BrokerUrl.parse(filled("--api", options.api)),
                tls.over(chosen.tls()),
                requireNonNullElse(options.connectTimeout, chosen.connectTimeout()),
                connecting.over(chosen.options()),
                chosen.context(),
                chosen.readOnly());
    }

    private static Target choose(GlobalOptions options, Environment environment, Contexts contexts) {
        if (options.url != null) {
            return options.targetAt(filled("--url", options.url), null);
        }
        if (options.context != null) {
            return contexts.named(filled("--context", options.context), environment);
        }
        String url = environment.setting("MQSH_URL");
        if (url != null) {
            // MQSH_API counts only here, so that one broker's login never goes to another's host.
            return options.targetAt(url, environment.setting("MQSH_API"));
        }
        String context = environment.setting("MQSH_CONTEXT");
        if (context != null) {
            return contexts.named(context, environment);
        }
        return contexts.selected(environment).orElse(Target.of(BrokerUrl.LOCAL, null));
    }

    private static String filled(String option, String value) {
        if (value.isBlank()) {
            throw new UsageException(option + " is empty. Give it a value, or leave it out");
        }
        return value;
    }
}
