package mqsh.cli.driver;

import java.time.Duration;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import org.jspecify.annotations.Nullable;

/**
 * Which broker to use, and how to reach it.
 *
 * @param vhost overrides the URL's
 * @param api the management API, when it is not in the vendor's usual place
 * @param options those of scope CONNECT
 * @param context the name of the context that this came from
 * @param readOnly refuses every command that writes or consumes
 */
public record Target(
        BrokerUrl url,
        @Nullable String vhost,
        @Nullable BrokerUrl api,
        TlsFiles tls,
        Duration connectTimeout,
        DriverOptions options,
        @Nullable String context,
        boolean readOnly) {
    public static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(10);

    public static Target of(BrokerUrl url, @Nullable BrokerUrl api) {
        return new Target(url, null, api, TlsFiles.NONE, DEFAULT_CONNECT_TIMEOUT, DriverOptions.NONE, null, false);
    }

    public Target withVhost(String other) {
        return new Target(url, other, api, tls, connectTimeout, options, context, readOnly);
    }

    public Target withConnectTimeout(Duration other) {
        return new Target(url, vhost, api, tls, other, options, context, readOnly);
    }

    /**
     * The same settings with another URL: one of several hosts, or an embedded broker's. An API that the user named is
     * kept.
     */
    public Target at(BrokerUrl broker, @Nullable BrokerUrl itsApi) {
        return new Target(broker, vhost, api == null ? itsApi : api, tls, connectTimeout, options, context, readOnly);
    }

    public Target withTls(TlsFiles other) {
        return new Target(url, vhost, api, other, connectTimeout, options, context, readOnly);
    }
}
