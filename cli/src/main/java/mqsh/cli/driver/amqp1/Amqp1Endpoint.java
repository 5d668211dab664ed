package mqsh.cli.driver.amqp1;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.http.WebClients;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UnknownParameterException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/**
 * What an AMQP 1.0 URL means.
 *
 * @param vhost RabbitMQ's, if one is named
 */
record Amqp1Endpoint(
        Target target, Environment environment, @Nullable String vhost) {
    private static final String HOSTNAME = "hostname";
    private static final String MECHANISM = "auth_mechanism";

    static Amqp1Endpoint of(Target target, Environment environment) {
        BrokerUrl url = target.url();
        if (url.hosts().isEmpty()) {
            throw new UsageException("malformed URL: write " + url.scheme() + "://USER:PASSWORD@HOST:PORT");
        }
        for (String parameter : url.query().keySet()) {
            if (!parameter.equals(HOSTNAME) && !parameter.equals(MECHANISM)) {
                throw new UnknownParameterException(parameter, List.of(HOSTNAME, MECHANISM));
            }
        }
        String inPath =
                url.path().length() <= 1 ? null : BrokerUrl.decode(url.path().substring(1));
        Amqp1Endpoint endpoint =
                new Amqp1Endpoint(target, environment, target.vhost() != null ? target.vhost() : inPath);
        if (!List.of("PLAIN", "ANONYMOUS", "EXTERNAL").contains(endpoint.mechanism())) {
            throw new UsageException("the URL's auth_mechanism must be plain, anonymous or external");
        }
        if (endpoint.vhost != null && url.query().containsKey(HOSTNAME)) {
            throw new UsageException(
                    "a virtual host and the URL's hostname are sent in the same field. Give one of them");
        }
        boolean secureApi = target.api() != null && target.api().scheme().equals("https");
        WebClients.requireTlsForCertificates(target, endpoint.secure() || secureApi, "amqp1s");
        return endpoint;
    }

    boolean secure() {
        return target.url().scheme().equals("amqp1s");
    }

    int port(BrokerUrl.Host host) {
        return host.portOr(secure() ? 5671 : 5672);
    }

    String mechanism() {
        return target.url()
                .query()
                .getOrDefault(MECHANISM, target.url().user() == null ? "anonymous" : "plain")
                .toUpperCase(Locale.ROOT);
    }

    /** The {@code hostname} field of the open frame, which also carries RabbitMQ's virtual host. */
    String hostname(BrokerUrl.Host host) {
        return vhost != null ? "vhost:" + vhost : target.url().query().getOrDefault(HOSTNAME, host.name());
    }

    /** The same broker and virtual host over AMQP 0-9-1, which RabbitMQ speaks on the same port. */
    Target amqp091() {
        BrokerUrl url = target.url();
        String hostname = url.query().getOrDefault(HOSTNAME, "");
        return target.at(
                        url.withScheme(secure() ? "amqps" : "amqp")
                                .withQuery(mechanism().equals("EXTERNAL") ? Map.of(MECHANISM, "external") : Map.of()),
                        null)
                .withVhost(
                        hostname.startsWith("vhost:")
                                ? hostname.substring("vhost:".length())
                                : requireNonNullElse(vhost, "/"));
    }

    String name() {
        BrokerUrl url = target.url();
        String path = vhost == null || vhost.equals("/") ? "" : "/" + BrokerUrl.encode(vhost);
        return new BrokerUrl(url.scheme(), url.user(), null, url.hosts(), path, Map.of()).toString();
    }
}
