package mqsh.cli.driver.amqp;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import mqsh.cli.driver.Target;
import mqsh.cli.driver.rabbitmq.ApiLocator;
import mqsh.cli.driver.tls.Tls;
import mqsh.cli.driver.tls.TlsFiles;
import mqsh.cli.driver.url.BrokerUrl;
import mqsh.cli.error.UnknownParameterException;
import mqsh.cli.error.UnusedTlsException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.Environment;
import org.jspecify.annotations.Nullable;

/** What an AMQP URL means, by RabbitMQ's URI specification, except that an empty path is the virtual host {@code /}. */
record AmqpEndpoint(Target target, Environment environment, String vhost, int heartbeatSeconds, boolean external) {
    private static final List<String> PARAMETERS = List.of(
            "heartbeat",
            "connection_timeout",
            "auth_mechanism",
            "cacertfile",
            "certfile",
            "keyfile",
            "verify",
            "server_name_indication");

    static AmqpEndpoint of(Target given, Environment environment) {
        BrokerUrl url = given.url();
        Map<String, String> query = url.query();
        for (String parameter : query.keySet()) {
            if (!PARAMETERS.contains(parameter)) {
                throw new UnknownParameterException(parameter, PARAMETERS);
            }
        }
        requireHonoured(url);
        TlsFiles tls = given.tls()
                .over(new TlsFiles(
                        file(query, "cacertfile", environment),
                        file(query, "certfile", environment),
                        file(query, "keyfile", environment)));
        if (!tls.isEmpty()
                && !url.scheme().equals("amqps")
                && (given.api() == null || !given.api().scheme().equals("https"))) {
            throw new UnusedTlsException(url, "amqps://");
        }
        Duration connectTimeout = Duration.ofMillis(
                number(query, "connection_timeout", given.connectTimeout().toMillis()));
        Target target = given.withTls(tls).withConnectTimeout(connectTimeout);
        if (url.hosts().isEmpty()) {
            throw new UsageException("malformed URL: write " + url.scheme() + "://USER:PASSWORD@HOST:PORT/VHOST");
        }
        String inPath =
                url.path().length() <= 1 ? "/" : BrokerUrl.decode(url.path().substring(1));
        boolean external = query.getOrDefault("auth_mechanism", "").equalsIgnoreCase("external");
        return new AmqpEndpoint(
                target,
                environment,
                requireNonNullElse(given.vhost(), inPath),
                (int) number(query, "heartbeat", 30),
                external);
    }

    private static void requireHonoured(BrokerUrl url) {
        Map<String, String> query = url.query();
        if (!query.getOrDefault("verify", "verify_peer").equals("verify_peer")) {
            throw Tls.alwaysVerifies("verify=verify_none or its like");
        }
        if (!query.getOrDefault("auth_mechanism", "plain").matches("(?i)plain|amqplain|external")) {
            throw new UsageException("the URL's auth_mechanism must be plain or external");
        }
        String name = query.get("server_name_indication");
        if (name != null && !url.hosts().stream().allMatch(host -> host.name().equalsIgnoreCase(name))) {
            throw new UsageException(
                    "mqsh checks the certificate against the URL's host, and cannot honour another server_name_indication. Use that name as the host");
        }
        for (String parameter : List.of("cacertfile", "certfile", "keyfile", "verify", "server_name_indication")) {
            if (query.containsKey(parameter) && !url.scheme().equals("amqps")) {
                throw new UsageException(
                        "the URL has " + parameter + ", but " + url + " does not use TLS. Write amqps://");
            }
        }
    }

    boolean secure() {
        return target.url().scheme().equals("amqps");
    }

    int port(BrokerUrl.Host host) {
        return host.portOr(secure() ? 5671 : 5672);
    }

    String user() {
        return requireNonNullElse(target.url().user(), "guest");
    }

    String password() {
        return requireNonNullElse(target.url().password(), user().equals("guest") ? "guest" : "");
    }

    String name() {
        BrokerUrl url = target.url();
        return new BrokerUrl(
                        url.scheme(),
                        url.user(),
                        null,
                        url.hosts(),
                        vhost.equals("/") ? "" : "/" + BrokerUrl.encode(vhost),
                        Map.of())
                .toString();
    }

    private static @Nullable Path file(Map<String, String> query, String name, Environment environment) {
        String value = query.get(name);
        return value == null ? null : environment.resolve(Path.of(value));
    }

    private static long number(Map<String, String> query, String name, long absent) {
        String value = query.get(name);
        if (value != null && !value.matches("\\d{1,9}")) {
            throw new UsageException("the URL's " + name + " must be a whole number, not '" + value + "'");
        }
        return value == null ? absent : Long.parseLong(value);
    }

    ApiLocator api() {
        return new ApiLocator(target, environment, secure(), vhost, user(), password());
    }

    /** Whether the API's address is only a guess, which may belong to another broker on the same host. */
    boolean apiIsDoubtful() {
        return target.api() == null
                && target.url().hosts().stream().anyMatch(host -> port(host) != (secure() ? 5671 : 5672));
    }
}
