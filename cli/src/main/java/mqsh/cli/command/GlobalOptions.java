package mqsh.cli.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.driver.url.PastedUrl;
import mqsh.cli.output.OutputFormat;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options of every command, accepted before or after its name. */
public final class GlobalOptions {
    @Option(
            names = {"-u", "--url"},
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            order = 100,
            description = "The broker, such as amqp://USER:PASSWORD@HOST/VHOST, local or mem:. Default: MQSH_URL, else"
                    + " the selected context, else local.")
    @Nullable
    String url;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "Use the broker that is saved under this name. See: mqsh context.")
    @Nullable
    String context;

    @Option(
            names = "--vhost",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 102,
            description = "The virtual host, in place of the URL's.")
    @Nullable
    String vhost;

    @Option(
            names = "--api",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            order = 103,
            description = "The URL of the management API, if it is not on the broker's host and usual port.")
    @Nullable
    String api;

    @Option(
            names = "--ca-file",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = 104,
            description = "Trust only the certificate authorities in this PEM, PKCS #12 or JKS file.")
    @Nullable
    Path caFile;

    @Option(
            names = "--cert-file",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = 105,
            description = "The client certificate in PEM, or a PKCS #12 or JKS store with its key.")
    @Nullable
    Path certFile;

    @Option(
            names = "--key-file",
            paramLabel = "PEM",
            scope = ScopeType.INHERIT,
            order = 106,
            description = "The client certificate's key.")
    @Nullable
    Path keyFile;

    @Option(
            names = "--connect-timeout",
            paramLabel = "TIME",
            scope = ScopeType.INHERIT,
            order = 107,
            description = "How long to try to connect (default: 10s).")
    @Nullable
    Duration connectTimeout;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            scope = ScopeType.INHERIT,
            order = 120,
            description = "Print json, raw or text. The check command also has nagios and prometheus.")
    @Nullable
    OutputFormat format;

    @Option(
            names = {"-q", "--quiet"},
            defaultValue = "false", // Otherwise a second -q would switch it off.
            scope = ScopeType.INHERIT,
            order = 121,
            description = "Print only warnings and errors on standard error.")
    boolean quiet;

    @Option(
            names = "--verbose",
            defaultValue = "false",
            scope = ScopeType.INHERIT,
            order = 122,
            description = "Show the stack trace of a failure, and STOMP's frames.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 123,
            description = "Show this help.")
    boolean help;

    DriverOptions driverOptions = DriverOptions.NONE;

    /** The command's own {@code --timeout}, if the user gave one. */
    @Nullable
    Duration timeout;

    private @Nullable GlobalOptions typed;

    private record Parsed(String url, @Nullable String api, Target target) {}

    private @Nullable Parsed lastParsed;

    /** Options that choose a broker by URL or by context name, and nothing else. */
    public static GlobalOptions choosing(@Nullable String url, @Nullable String context) {
        GlobalOptions options = new GlobalOptions();
        options.url = url;
        options.context = context;
        return options;
    }

    public @Nullable String url() {
        return url;
    }

    public @Nullable String context() {
        return context;
    }

    public @Nullable String vhost() {
        return vhost;
    }

    public @Nullable String api() {
        return api;
    }

    public @Nullable Duration connectTimeout() {
        return connectTimeout;
    }

    public boolean isVerbose() {
        return verbose;
    }

    public DriverOptions driverOptions() {
        return driverOptions;
    }

    /** The options on the line itself, without those inherited from a shell or script. */
    public GlobalOptions asTyped() {
        return typed == null ? this : typed;
    }

    public TlsFiles tls(Environment environment) {
        return new TlsFiles(
                caFile == null ? null : environment.resolve(caFile),
                certFile == null ? null : environment.resolve(certFile),
                keyFile == null ? null : environment.resolve(keyFile));
    }

    /** Remembers the last result. A script's lines mostly share one URL, and parsing it takes a tenth of a send. */
    Target targetAt(String brokerUrl, @Nullable String apiUrl) {
        Parsed last = lastParsed;
        if (last == null || !last.url().equals(brokerUrl) || !Objects.equals(last.api(), apiUrl)) {
            last = new Parsed(
                    brokerUrl,
                    apiUrl,
                    Target.of(PastedUrl.parse(brokerUrl), apiUrl == null ? null : BrokerUrl.parse(apiUrl)));
            lastParsed = last;
        }
        return last.target();
    }

    /** A copy without the options that choose or configure a broker. */
    GlobalOptions withoutBroker() {
        GlobalOptions kept = new GlobalOptions();
        kept.fillGeneralFrom(this);
        return kept;
    }

    /**
     * Takes missing options from the enclosing shell or script. A line that names its own broker inherits none of the
     * other broker's options.
     */
    void inherit(GlobalOptions outer) {
        typed = new GlobalOptions();
        typed.fillFrom(this);
        fillFrom(outer);
    }

    private void fillFrom(GlobalOptions outer) {
        if (url == null && context == null) {
            url = outer.url;
            context = outer.context;
            vhost = either(vhost, outer.vhost);
            api = either(api, outer.api);
            caFile = either(caFile, outer.caFile);
            certFile = either(certFile, outer.certFile);
            keyFile = either(keyFile, outer.keyFile);
            driverOptions = driverOptions.over(outer.driverOptions.in(DriverOption.Scope.CONNECT));
        }
        fillGeneralFrom(outer);
    }

    private void fillGeneralFrom(GlobalOptions outer) {
        connectTimeout = either(connectTimeout, outer.connectTimeout);
        format = either(format, outer.format);
        quiet |= outer.quiet;
        verbose |= outer.verbose;
    }

    static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
        return first != null ? first : second;
    }
}
